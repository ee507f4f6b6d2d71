<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Uv;

use Closure;
use Poll\Bench\Quit;
use Poll\Bench\Tally;
use Poll\Bench\Workload;
use UV;
use UVLoop;
use UVPoll;

/** UVPoll has no data slot; a closure per watcher beats a table keyed by stream. */
final class Sockets extends Workload\Sockets
{
    public function __construct(private readonly UVLoop $loop)
    {
    }

    public function onMessage($handle, $status, $events, $s): void
    {
        if (\fwrite($s, \fread($s, 8192)) !== self::MESSAGE_LENGTH) {
            Quit::fail('short echo');
        }
        if (++Tally::$events === Tally::$target) {
            \uv_stop($this->loop);
        }
    }

    public function onEvent($handle, $status, $events, $s): void
    {
        ++Tally::$events;
    }

    public function echo(array $streams): Closure
    {
        foreach ($streams as $s) {
            $this->keep[] = $this->reader($s, [$this, 'onMessage']);
        }

        return function (int $ops): void {
            Tally::$target = Tally::$events + $ops;
            \uv_run($this->loop);
        };
    }

    public function dispatch(array $streams): Closure
    {
        foreach ($streams as $datum => $stream) {
            $this->keep[] = $this->reader($stream, static function ($handle, $status, $events, $s) use ($datum): void {
                ++Tally::$events;
                Tally::$sum += $datum;
            });
        }

        return function (int $ops): void {
            $loop = $this->loop;
            for ($left = $ops; $left > 0; $left -= self::DISPATCHED) {
                \uv_run($loop, UV::RUN_NOWAIT);
            }
        };
    }

    public function churn(mixed $stream): Closure
    {
        $handler = $this->onEvent(...);

        return function (int $ops) use ($stream, $handler): void {
            $loop = $this->loop;
            for ($i = 0; $i < $ops; ++$i) {
                $handle = \uv_poll_init($loop, $stream);
                \uv_poll_start($handle, UV::READABLE, $handler);
                \uv_run($loop, UV::RUN_NOWAIT);
                \uv_close($handle);
            }
        };
    }

    public function toggle(mixed $stream): Closure
    {
        $handler = $this->onEvent(...);
        $handle = $this->reader($stream, $handler);

        return function (int $ops) use ($handle, $handler): void {
            $loop = $this->loop;
            for ($i = 0; $i < $ops; ++$i) {
                \uv_poll_start($handle, UV::READABLE | UV::WRITABLE, $handler);
                \uv_run($loop, UV::RUN_NOWAIT);
                \uv_poll_start($handle, UV::READABLE, $handler);
            }
        };
    }

    public function watch(array $streams, array &$slots): void
    {
        $handler = $this->onEvent(...);
        foreach ($streams as $i => $s) {
            $slots[$i] = $this->reader($s, $handler);
        }
        \uv_run($this->loop, UV::RUN_NOWAIT);
    }

    private function reader(mixed $stream, callable $handler): UVPoll
    {
        $handle = \uv_poll_init($this->loop, $stream);
        \uv_poll_start($handle, UV::READABLE, $handler);

        return $handle;
    }
}
