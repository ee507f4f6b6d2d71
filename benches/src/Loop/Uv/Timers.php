<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Uv;

use Closure;
use Poll\Bench\Tally;
use Poll\Bench\Workload;
use UV;
use UVLoop;

final class Timers implements Workload\Timers
{
    private readonly Closure $handler;
    private array $standing = [];

    public function __construct(private readonly UVLoop $loop)
    {
        $this->handler = static function ($timer): void {
            ++Tally::$events;
        };
    }

    public function stand(array $delays): void
    {
        // With a repeat value, for uv_timer_again().
        foreach ($delays as $ms) {
            \uv_timer_start($this->standing[] = \uv_timer_init($this->loop), $ms, $ms, $this->handler);
        }
    }

    public function cancel(array $delays): Closure
    {
        return function () use ($delays): void {
            [$loop, $handler] = [$this->loop, $this->handler];
            foreach ($delays as $ms) {
                \uv_timer_start($timer = \uv_timer_init($loop), $ms, 0, $handler);
                \uv_timer_stop($timer);
            }
        };
    }

    public function replace(array $delays): Closure
    {
        return function () use ($delays): void {
            [$loop, $handler] = [$this->loop, $this->handler];
            $standing = &$this->standing;
            foreach ($delays as $i => $ms) {
                \uv_timer_stop($standing[$i]);
                \uv_timer_start($standing[$i] = \uv_timer_init($loop), $ms, 0, $handler);
            }
        };
    }

    public function restart(array $indexes): Closure
    {
        return function () use ($indexes): void {
            $standing = $this->standing;
            foreach ($indexes as $i) {
                \uv_timer_stop($standing[$i]); // ext-uv refuses to restart an active timer
                \uv_timer_again($standing[$i]);
            }
        };
    }

    public function fire(int $count): void
    {
        [$loop, $handler] = [$this->loop, $this->handler];
        $target = Tally::$events + $count;
        for ($i = 0; $i < $count; ++$i) {
            \uv_timer_start(\uv_timer_init($loop), 0, 0, $handler);
        }
        while (Tally::$events < $target) {
            \uv_run($loop, UV::RUN_NOWAIT);
        }
    }
}
