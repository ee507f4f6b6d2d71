<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Ev;

use Closure;
use Ev;
use EvLoop;
use Poll\Bench\Quit;
use Poll\Bench\Tally;
use Poll\Bench\Workload;

/** ext-ev calls a method faster than a closure, and passes only the arguments declared. */
final class Sockets extends Workload\Sockets
{
    public function __construct(private readonly EvLoop $loop)
    {
    }

    public function onMessage($watcher): void
    {
        $s = $watcher->data;
        if (\fwrite($s, \fread($s, 8192)) !== self::MESSAGE_LENGTH) {
            Quit::fail('short echo');
        }
        if (++Tally::$events === Tally::$target) {
            $this->loop->stop();
        }
    }

    public function onEvent(): void
    {
        ++Tally::$events;
    }

    public function echo(array $streams): Closure
    {
        foreach ($streams as $s) {
            $this->keep[] = $this->loop->io($s, Ev::READ, [$this, 'onMessage'], $s);
        }

        return function (int $ops): void {
            Tally::$target = Tally::$events + $ops;
            $this->loop->run();
        };
    }

    public function dispatch(array $streams): Closure
    {
        // A closure per watcher takes fewer instructions than reading $watcher->data.
        foreach ($streams as $datum => $s) {
            $this->keep[] = $this->loop->io($s, Ev::READ, static function () use ($datum): void {
                ++Tally::$events;
                Tally::$sum += $datum;
            });
        }

        return function (int $ops): void {
            $loop = $this->loop;
            for ($left = $ops; $left > 0; $left -= self::DISPATCHED) {
                $loop->run(Ev::RUN_NOWAIT);
            }
        };
    }

    public function churn(mixed $stream): Closure
    {
        $handler = $this->onEvent(...);

        return function (int $ops) use ($stream, $handler): void {
            $loop = $this->loop;
            for ($i = 0; $i < $ops; ++$i) {
                $watcher = $loop->io($stream, Ev::READ, $handler);
                $loop->run(Ev::RUN_NOWAIT);
                $watcher = null; // destroying a watcher stops it
            }
        };
    }

    public function toggle(mixed $stream): Closure
    {
        // A second watcher, because EvIo::set() costs an epoll_ctl even when the mask ends up unchanged.
        $this->keep[] = $this->loop->io($stream, Ev::READ, static fn (): bool => Quit::fail('readable'));
        $writer = $this->loop->io($stream, Ev::WRITE, [$this, 'onEvent']);
        $writer->stop();

        return function (int $ops) use ($writer): void {
            $loop = $this->loop;
            for ($i = 0; $i < $ops; ++$i) {
                $writer->start();
                $loop->run(Ev::RUN_NOWAIT);
                $writer->stop();
            }
        };
    }

    public function watch(array $streams, array &$slots): void
    {
        $handler = [$this, 'onEvent'];
        foreach ($streams as $i => $s) {
            $slots[$i] = $this->loop->io($s, Ev::READ, $handler, $i);
        }
        $this->loop->run(Ev::RUN_NOWAIT);
    }
}
