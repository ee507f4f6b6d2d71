<?php

namespace Poll\Tests\Model;

final class Timer extends Source
{
    private const TIMEOUTS = [0, 1, 2, 3_600_000];

    private int $milliseconds;

    public function __construct()
    {
        $this->milliseconds = World::pick(self::TIMEOUTS);
        $this->handle = new \TimerHandle($this->milliseconds, $this->milliseconds > 0 && World::oneIn(2));
    }

    public function delay(): int
    {
        return $this->milliseconds * 1_000_000;
    }

    public function reportsOnce(): bool
    {
        return !$this->handle->isPeriodic();
    }

    public function readiness(Watch $watch, array $period): array
    {
        $isDue = $watch->isRestarting ? $this->milliseconds === 0 : $watch->due[1] <= $period[0];
        return [$isDue ? POLL_EVENT_READ : 0, $watch->due[0] <= $period[1] ? POLL_EVENT_READ : 0];
    }

    public function poke(): void
    {
        $timeout = World::oneIn(2) ? null : World::pick(self::TIMEOUTS);
        if ($timeout === 0 && $this->handle->isPeriodic()) {
            return;
        }
        $this->milliseconds = $timeout ?? $this->milliseconds;
        $active = array_filter($this->watches, fn ($watch) => $watch->isActive());
        $before = hrtime(true);
        World::check($this->handle->restart($timeout) === (bool) $active, 'restart() gave the wrong answer');
        array_map(fn ($watch) => $watch->restarted($before), $active);
        $active && World::saw('restarts');
    }

    public function reported(Watch $watch, array $period): void
    {
        $watch->due = [$watch->due[0] + $this->delay() * $this->handle->getExpirations(), $period[1] + $this->delay()];
    }
}
