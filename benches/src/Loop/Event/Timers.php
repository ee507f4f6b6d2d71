<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Event;

use Closure;
use Event;
use EventBase;
use Poll\Bench\Tally;
use Poll\Bench\Workload;

final class Timers implements Workload\Timers
{
    private readonly Closure $handler;
    private array $standing = [];
    private array $seconds = [];

    public function __construct(private readonly EventBase $base)
    {
        $this->handler = static function ($datum): void {
            ++Tally::$events;
        };
    }

    public function stand(array $delays): void
    {
        foreach ($delays as $ms) {
            $this->standing[] = $timer = Event::timer($this->base, $this->handler);
            $timer->add($this->seconds[] = $ms / 1000.0);
        }
    }

    public function cancel(array $delays): Closure
    {
        $delays = \array_map(static fn (int $ms): float => $ms / 1000, $delays);

        return function () use ($delays): void {
            [$base, $handler] = [$this->base, $this->handler];
            foreach ($delays as $seconds) {
                Event::timer($base, $handler)->add($seconds); // destroying an event deletes it
            }
        };
    }

    public function replace(array $delays): Closure
    {
        $delays = \array_map(static fn (int $ms): float => $ms / 1000, $delays);

        return function () use ($delays): void {
            [$base, $handler] = [$this->base, $this->handler];
            $standing = &$this->standing;
            foreach ($delays as $i => $seconds) {
                ($standing[$i] = Event::timer($base, $handler))->add($seconds);
            }
        };
    }

    public function restart(array $indexes): Closure
    {
        return function () use ($indexes): void {
            [$standing, $seconds] = [$this->standing, $this->seconds];
            foreach ($indexes as $i) {
                $standing[$i]->add($seconds[$i]);
            }
        };
    }

    public function fire(int $count): void
    {
        [$base, $handler] = [$this->base, $this->handler];
        $target = Tally::$events + $count;
        $timers = [];
        for ($i = 0; $i < $count; ++$i) {
            ($timers[] = Event::timer($base, $handler))->add(0.0);
        }
        while (Tally::$events < $target) {
            $base->loop(EventBase::LOOP_ONCE | EventBase::LOOP_NONBLOCK);
        }
    }
}
