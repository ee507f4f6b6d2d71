<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Fiber;
use Revolt\EventLoop\Suspension;
use WeakReference;

/**
 * The suspension of a fiber. It is its own microtask, so resuming allocates nothing.
 *
 * @implements Suspension<mixed>
 * @internal
 */
final class FiberSuspension implements Suspension
{
    /** @var ?Fiber held only while suspended here: one that nothing can resume is then collected with this object */
    public $fiber;

    /** @var mixed */
    public $value;

    /** @var bool */
    private $pending = false;

    /** @var ?\FiberError why the last suspend() could not suspend */
    private $failure;

    /** @param ?WeakReference<Fiber> $owner null once that fiber's callback has ended */
    public function __construct(private readonly Agenda $agenda, public ?WeakReference $owner)
    {
    }

    public function suspend(): mixed
    {
        $fiber = Fiber::getCurrent();
        if ($this->pending) {
            throw new \Error(Misuse::SUSPENDED_TWICE);
        }
        if ($fiber === null || $fiber !== $this->owner?->get()) {
            throw new \Error(Misuse::WRONG_FIBER);
        }
        $this->failure = null;
        $this->fiber = $fiber;
        $this->pending = true;
        try {
            return Fiber::suspend();
        } catch (\FiberError $failure) {
            $this->pending = false;
            throw $this->failure = $failure;
        } finally {
            // Also when the fiber is destroyed, after which resuming does nothing.
            $this->fiber = null;
            $this->value = null;
        }
    }

    public function resume(mixed $value = null): void
    {
        $agenda = $this->agenda;
        if ($this->pending === true) {
            $this->pending = false;
            $this->value = $value;
            $agenda->microtasks[$agenda->tail++] = $this;
            $agenda->core->timeout = 0;

            return;
        }
        throw $this->failure ?? new \Error(Misuse::NOT_SUSPENDED . 'resume()');
    }

    public function throw(\Throwable $throwable): void
    {
        if ($this->pending === true) {
            $this->pending = false;
            $this->agenda->queue(function () use ($throwable): void {
                $this->fiber?->throw($throwable);
            });

            return;
        }
        throw $this->failure ?? new \Error(Misuse::NOT_SUSPENDED . 'throw()');
    }
}
