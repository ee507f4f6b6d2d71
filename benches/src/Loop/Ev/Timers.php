<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Ev;

use Closure;
use Ev;
use EvLoop;
use Poll\Bench\Tally;
use Poll\Bench\Workload;

final class Timers implements Workload\Timers
{
    private readonly Closure $handler;
    private array $standing = [];

    public function __construct(private readonly EvLoop $loop)
    {
        $this->handler = static function (): void {
            ++Tally::$events;
        };
    }

    public function stand(array $delays): void
    {
        // With a repeat value, for again().
        foreach ($delays as $ms) {
            $this->standing[] = $this->loop->timer($ms / 1000.0, $ms / 1000.0, $this->handler);
        }
    }

    public function cancel(array $delays): Closure
    {
        $delays = \array_map(static fn (int $ms): float => $ms / 1000, $delays);

        return function () use ($delays): void {
            [$loop, $handler] = [$this->loop, $this->handler];
            foreach ($delays as $seconds) {
                $loop->timer($seconds, 0.0, $handler); // destroying a watcher stops it
            }
        };
    }

    public function replace(array $delays): Closure
    {
        $delays = \array_map(static fn (int $ms): float => $ms / 1000, $delays);

        return function () use ($delays): void {
            [$loop, $handler] = [$this->loop, $this->handler];
            $standing = &$this->standing;
            foreach ($delays as $i => $seconds) {
                $standing[$i] = $loop->timer($seconds, 0.0, $handler);
            }
        };
    }

    public function restart(array $indexes): Closure
    {
        return function () use ($indexes): void {
            $standing = $this->standing;
            foreach ($indexes as $i) {
                $standing[$i]->again();
            }
        };
    }

    public function fire(int $count): void
    {
        [$loop, $handler] = [$this->loop, $this->handler];
        $target = Tally::$events + $count;
        $timers = [];
        for ($i = 0; $i < $count; ++$i) {
            $timers[] = $loop->timer(0.0, 0.0, $handler);
        }
        while (Tally::$events < $target) {
            $loop->run(Ev::RUN_NOWAIT);
        }
    }
}
