<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Closure;
use Fiber;
use Revolt\EventLoop\Suspension;

/**
 * The suspension of {main}, which cannot suspend: it runs the loop until it is resumed.
 *
 * @implements Suspension<mixed>
 * @internal
 */
final class MainSuspension implements Suspension
{
    /** The loop has failed or ended without resuming it. Late calls of resume() and throw() are then ignored. */
    public bool $isDead = false;

    private bool $pending = false;

    public function __construct(private readonly Agenda $agenda, private readonly Scheduler $scheduler)
    {
    }

    public function suspend(): mixed
    {
        if ($this->isDead) {
            throw new \Error(Misuse::DEAD);
        }
        if ($this->pending) {
            throw new \Error(Misuse::SUSPENDED_TWICE);
        }
        if (Fiber::getCurrent() !== null) {
            throw new \Error(Misuse::WRONG_FIBER);
        }
        $this->pending = true;
        try {
            $outcome = $this->scheduler->run();
        } finally {
            $this->isDead = $this->pending;
        }

        return $outcome ? $outcome() : throw new \Error(Misuse::DEADLOCK . Dump::fibers($this->scheduler->suspensions));
    }

    public function resume(mixed $value = null): void
    {
        $this->wake('resume', static fn (): mixed => $value);
    }

    public function throw(\Throwable $throwable): void
    {
        $this->wake('throw', static fn (): mixed => throw $throwable);
    }

    private function wake(string $method, Closure $outcome): void
    {
        if ($this->isDead) {
            return;
        }
        if ($this->agenda->outcome === null && $this->pending === true) {
            $this->pending = false;
            $this->agenda->outcome = $outcome;
            $this->agenda->core->timeout = 0;
        } elseif (!$this->pending) {
            throw new \Error(Misuse::NOT_SUSPENDED . "$method()");
        }
    }
}
