<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Swoole;

use Closure;
use Poll\Bench\Tally;
use Poll\Bench\Workload;
use Swoole\Event;
use Swoole\Timer;

final class Timers implements Workload\Timers
{
    private readonly Closure $handler;
    private array $standing = [];
    private array $delays = [];

    public function __construct()
    {
        $this->handler = static function (): void {
            ++Tally::$events;
        };
    }

    public function stand(array $delays): void
    {
        foreach ($delays as $ms) {
            $this->standing[] = Timer::after($this->delays[] = $ms, $this->handler);
        }
    }

    public function cancel(array $delays): Closure
    {
        return function () use ($delays): void {
            $handler = $this->handler;
            foreach ($delays as $ms) {
                Timer::clear(Timer::after($ms, $handler));
            }
        };
    }

    public function replace(array $delays): Closure
    {
        return function () use ($delays): void {
            $handler = $this->handler;
            $standing = &$this->standing;
            foreach ($delays as $i => $ms) {
                Timer::clear($standing[$i]);
                $standing[$i] = Timer::after($ms, $handler);
            }
        };
    }

    /** Swoole has no restart. */
    public function restart(array $indexes): Closure
    {
        return function () use ($indexes): void {
            [$delays, $handler] = [$this->delays, $this->handler];
            foreach ($indexes as $i) {
                Timer::clear($this->standing[$i]);
                $this->standing[$i] = Timer::after($delays[$i], $handler);
            }
        };
    }

    /** Swoole's shortest delay is 1 ms, so it sleeps here: that shows in its wall time. */
    public function fire(int $count): void
    {
        $handler = $this->handler;
        $target = Tally::$events + $count;
        for ($i = 0; $i < $count; ++$i) {
            Timer::after(1, $handler);
        }
        while (Tally::$events < $target) {
            Event::dispatch();
        }
    }
}
