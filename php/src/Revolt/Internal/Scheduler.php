<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Closure;
use Fiber;
use Revolt\EventLoop\FiberLocal;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\UncaughtThrowable;
use WeakReference;

/**
 * Runs the loop in fibers.
 *
 * One fiber at a time is the worker: it waits, and runs microtasks and callbacks. When a callback suspends it, {main}
 * starts a new shift with another fiber, which carries on from the same place. So a tick costs no switch of its own.
 * A fiber whose shift is over finishes its callback and becomes a spare, since a new one costs three system calls.
 *
 * @internal
 */
final class Scheduler
{
    private const MOST_SPARES = 64;

    /** Spares are freed when the loop has had nothing to do for this long. */
    private const SPARE_MILLISECONDS = 50;

    /** @var \WeakMap<Fiber, WeakReference<FiberSuspension>> weak both ways, as a suspension may hold its fiber */
    public readonly \WeakMap $suspensions;

    /** Null when the loop has ended; terminated when an exception or exit() has ended it. */
    private ?Fiber $worker = null;

    private int $shift = 0;
    private bool $isOver = false;

    /** @var array<int, Fiber> by object id */
    private array $spares = [];

    /** @var list<Callback> */
    private $due = [];

    /** @var int */
    private $position = 0;

    public function __construct(private readonly Agenda $agenda, private readonly Ticker $ticker)
    {
        $this->suspensions = new \WeakMap();
    }

    public function addSuspension(Fiber $fiber): FiberSuspension
    {
        $suspension = new FiberSuspension($this->agenda, WeakReference::create($fiber));
        // @mago-expect analysis:invalid-property-write
        $this->suspensions[$fiber] = WeakReference::create($suspension);

        return $suspension;
    }

    /** Also while {main} runs between two of its suspensions. */
    public function isRunning(): bool
    {
        return $this->worker !== null && $this->worker->isStarted() && !$this->worker->isTerminated();
    }

    /** Whether the worker is among the callers. */
    public function isWorking(): bool
    {
        return $this->isRunning() && !$this->worker?->isSuspended();
    }

    /**
     * Runs the loop from {main}, until it ends or has an outcome for {main}.
     *
     * @return ?Closure(): mixed the outcome
     */
    public function run(): ?Closure
    {
        do {
            $outcome = $this->runShifts();
        } while ($outcome === null && $this->collectGarbage());

        return $outcome;
    }

    /** True if the loop should run again: a destructor may resume {main}, or report the failure of a lost future. */
    private function collectGarbage(): bool
    {
        $found = \gc_collect_cycles();
        $agenda = $this->agenda;

        return $agenda->outcome !== null || (!$agenda->stopping && ($found > 0 || $agenda->tail > 0));
    }

    /** @return ?Closure(): mixed */
    private function runShifts(): ?Closure
    {
        $agenda = $this->agenda;
        if (!$this->isRunning()) {
            $agenda->stopping = false;
            if ($this->worker !== null) {
                $this->due = [];
                $agenda->outcome = null;
                $this->ticker->recover();
            }
        }
        $this->isOver = false;
        do {
            $shift = ++$this->shift;
            // PHP destroys suspended fibers at shutdown, and a later destructor may still use the loop.
            if (($this->worker = \array_pop($this->spares))?->isSuspended()) {
                $this->worker->resume($shift);
            } else {
                ($this->worker = new Fiber($this->work(...)))->start($shift);
            }
            // A worker that a callback has suspended is relieved even before an outcome, as it may be abandoned.
        } while (!$this->isOver && ($agenda->outcome === null || !\in_array($this->worker, $this->spares, true)));

        $outcome = $agenda->outcome;
        $agenda->outcome = null;
        if ($this->isOver) {
            $this->worker = null;
        }
        if (\count($this->spares) > 1 || $this->isOver) {
            $this->spares = $this->isOver ? [] : \array_slice($this->spares, -1, preserve_keys: true);
        }

        return $outcome;
    }

    /** The life of a fiber. It holds no reference to itself, so that it is collected if a callback abandons it. */
    private function work(mixed $shift): void
    {
        $this->serve($shift);
        while ($this->becomeSpare()) {
            $shift = Fiber::suspend();
            $this->serve($shift);
        }
    }

    /** False if there are enough. */
    private function becomeSpare(): bool
    {
        $fiber = Fiber::getCurrent();
        if ($fiber === null || ($fiber !== $this->worker && \count($this->spares) >= self::MOST_SPARES)) {
            return false;
        }
        if ($fiber !== $this->worker) {
            // Whoever has kept its suspension must not be able to wake a later callback.
            unset($this->suspensions[$fiber]);
        }
        $this->spares[\spl_object_id($fiber)] = $fiber;

        return true;
    }

    private function serve(mixed $shift): void
    {
        $agenda = $this->agenda;
        // Whoever else resumes a spare passes no shift.
        $shift = \is_int($shift) ? $shift : 0;
        while ($this->shift == $shift && $agenda->outcome === null) {
            if ($agenda->tail > 0) {
                // Mostly there is just one: the fiber that the last callback has resumed.
                if ($agenda->tail == 1) {
                    $task = $agenda->microtasks[0];
                    $agenda->tail = 0;
                    $agenda->microtasks[0] = null;
                } else {
                    $task = $agenda->microtasks[$agenda->head];
                    unset($agenda->microtasks[$agenda->head]);
                    if (++$agenda->head == $agenda->tail) {
                        $agenda->head = $agenda->tail = 0;
                    }
                }
                if ($task instanceof FiberSuspension) {
                    try {
                        $task->fiber?->resume($task->value);
                    } catch (\Throwable $exception) {
                        $this->fail($task->resume(...), $exception);
                        unset($exception);
                    }
                    unset($task);
                    continue;
                }
                /** @var array{Closure, array<mixed>} $task */
                [$closure, $subject] = $task;
                $task = null;
                try {
                    // The second spread empties the variable, which leaves the closure as its arguments' only owner.
                    // @mago-expect analysis:no-value
                    $closure(...$subject, ...($subject = []));
                } catch (\Throwable $exception) {
                    $this->fail($closure, $exception);
                }
            } elseif ($callback = $this->due[$this->position++] ?? null) {
                if ($callback->enabled === true && $callback->enabledIn != $agenda->tick) {
                    /** @var Closure $closure */
                    $closure = $callback->closure;
                    $subject = $callback->subject;
                } else {
                    $this->ticker->passOver($callback);
                    continue;
                }
                try {
                    if ($callback->kind <= Callback::SIGNAL) {
                        $result = $closure($callback->id, $subject);
                    } elseif ($this->ticker->prepare($callback)) {
                        $result = \is_object($subject) ? $closure($callback->id, $subject) : $closure($callback->id);
                    }
                    if (isset($result)) {
                        throw InvalidCallbackError::nonNullReturn($callback->id, $closure);
                    }
                } catch (\Throwable $exception) {
                    $this->fail($closure, $exception);
                    $result = null;
                }
            } else {
                $this->advance();
                continue;
            }
            FiberLocal::clear();
            unset($closure, $subject, $exception);
        }
    }

    private function advance(): void
    {
        $this->due = [];
        $due = $this->ticker->advance($this->spares ? self::SPARE_MILLISECONDS : -1);
        if ($due) {
            $this->due = $due;
            $this->position = 0;
        } elseif ($due !== null) {
            if ($this->ticker->wasIdle) {
                $this->spares = [];
            }
        } elseif ($this->agenda->tail === 0 && $this->agenda->outcome === null) {
            $this->isOver = true;
            ++$this->shift;
        }
    }

    /** Passes what a callback has thrown to the error handler, in a fiber of its own, or else to {main}. */
    private function fail(Closure $thrower, \Throwable $exception): void
    {
        $agenda = $this->agenda;
        $handler = $agenda->errorHandler;
        if ($handler === null) {
            $agenda->outcome = static fn (): mixed => throw $exception instanceof UncaughtThrowable
                ? $exception
                : UncaughtThrowable::throwingCallback($thrower, $exception);

            return;
        }
        (new Fiber(static function () use ($agenda, $handler, $exception): void {
            try {
                $handler($exception);
            } catch (\Throwable $failure) {
                $agenda->outcome = static fn (): mixed => throw $failure instanceof UncaughtThrowable
                    ? $failure
                    : UncaughtThrowable::throwingErrorHandler($handler, $failure);
            }
        }))->start();
    }
}
