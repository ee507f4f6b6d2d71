<?php

declare(strict_types=1);

namespace Poll\Bench;

use Ev;
use EventBase;
use EventConfig;
use EvLoop;
use Io\Poll\Context;
use PollContext;

/** An extension's own loop object, and the folder under Loop/ that holds the code written for it. */
final class Loop
{
    private function __construct(private readonly string $folder, private readonly ?object $native)
    {
    }

    public static function open(string $name): self
    {
        return match ($name) {
            'stream_select' => new self('Select', null),
            'ev' => new self('Ev', new EvLoop(Ev::BACKEND_EPOLL)),
            'event' => new self('Event', self::eventBase()),
            'uv' => new self('Uv', uv_loop_new()),
            'poll' => new self('Rfc', new PollContext()),
            'io-poll' => new self('IoPoll', new Context()),
            default => Quit::fail("unknown loop $name"),
        };
    }

    public function sockets(): Workload\Sockets
    {
        return $this->implementation('Sockets');
    }

    public function timers(): Workload\Timers
    {
        return $this->implementation('Timers');
    }

    public function transfers(): Workload\Transfers
    {
        return $this->implementation('Transfers');
    }

    /** An object of the class of that name in this loop's folder. */
    private function implementation(string $job): object
    {
        is_file(__DIR__ . "/Loop/$this->folder/$job.php") || Quit::skip('has no code for ' . strtolower($job));

        return new (self::class . "\\$this->folder\\$job")($this->native);
    }

    private static function eventBase(): EventBase
    {
        $config = new EventConfig();
        $config->setFlags(EventBase::NOLOCK);
        $base = new EventBase($config);
        $base->getMethod() === 'epoll' || Quit::fail('libevent did not choose epoll');

        return $base;
    }
}
