<?php

declare(strict_types=1);

namespace Poll\Bench;

use Ev;
use EventBase;
use EventConfig;
use EvLoop;
use Io\Poll\Context;
use PollBackend;
use PollContext;

/** An extension's own loop object, and the folder under Loop/ that holds the code written for it. */
final class Loop
{
    private function __construct(private readonly string $folder, public readonly ?object $native)
    {
    }

    public static function open(string $name): self
    {
        if ($name === 'io-poll' && !class_exists(Context::class)) {
            Quit::skip('has no Io\Poll');
        }

        return match ($name) {
            'stream_select' => new self('Select', null),
            'ev' => new self('Ev', new EvLoop(Ev::BACKEND_EPOLL)),
            'event' => new self('Event', self::eventBase(0)),
            // The change list makes libevent defer epoll_ctl to the next pass. It is off by default.
            'event-cl' => new self('Event', self::eventBase(EventBase::EPOLL_USE_CHANGELIST)),
            'uv' => new self('Uv', uv_loop_new()),
            'swoole' => self::swoole(),
            'poll' => new self('Rfc', new PollContext(PollBackend::from(getenv('POLL_BACKEND') ?: 'auto'))),
            'io-poll' => new self('IoPoll', new Context()),
            default => Quit::fail("unknown loop $name"),
        };
    }

    /** @return class-string the class of that name in this loop's folder */
    public function implementation(string $job): string
    {
        is_file(__DIR__ . "/Loop/$this->folder/$job.php") || Quit::skip('has no ' . strtolower($job));

        return self::class . "\\$this->folder\\$job";
    }

    public function sockets(): Workload\Sockets
    {
        return new ($this->implementation('Sockets'))($this->native);
    }

    public function timers(): Workload\Timers
    {
        return new ($this->implementation('Timers'))($this->native);
    }

    public function transfers(): Workload\Transfers
    {
        return new ($this->implementation('Transfers'))($this->native);
    }

    private static function eventBase(int $flags): EventBase
    {
        $config = new EventConfig();
        $config->setFlags(EventBase::NOLOCK | $flags);
        $base = new EventBase($config);
        str_starts_with($base->getMethod(), 'epoll') || Quit::fail('libevent did not choose epoll');

        return $base;
    }

    private static function swoole(): self
    {
        // Otherwise each callback starts a coroutine.
        swoole_async_set(['enable_coroutine' => false]);
        // Registered first, so that Swoole's own shutdown function does not go on running the loop.
        register_shutdown_function(static fn (): int => exit);

        return new self('Swoole', null);
    }
}
