<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Closure;
use Fiber;
use PollLoopSupport;
use Revolt\EventLoop\FiberLocal;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\UncaughtThrowable;
use WeakReference;

/**
 * Runs the loop in fibers.
 *
 * One fiber at a time is the worker: it waits, and runs microtasks and callbacks. When a callback suspends it, {main}
 * starts a new shift with another fiber, which carries on from the same place. So a tick costs no switch of its own.
 * A fiber whose shift is over finishes its callback. If nothing refers to it then, it becomes a spare, since a new one
 * costs three system calls.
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

    /** Terminated when an exception or exit() has ended the loop. */
    private ?Fiber $worker = null;

    /** Whether the worker has paused between two callbacks, for {main}. */
    private bool $isParked = false;

    private int $shift = 0;
    private bool $isOver = false;

    /** @var list<Fiber> */
    private array $spares = [];

    /** @var list<Callback> what is left of this tick begins at $position */
    private $due = [];

    /** @var int */
    private $position = 0;

    public function __construct(private readonly Agenda $agenda, private readonly Ticker $ticker)
    {
        $this->suspensions = new \WeakMap();
    }

    public function addSuspension(Fiber $fiber): FiberSuspension
    {
        $owner = WeakReference::create($fiber);
        $suspension = new FiberSuspension($this->agenda, $owner);
        // @mago-expect analysis:invalid-property-write
        $this->suspensions[$fiber] = WeakReference::create($suspension);

        return $suspension;
    }

    /** Also while {main} runs between two of its suspensions. */
    public function isRunning(): bool
    {
        return !$this->isOver && $this->worker?->isStarted() && !$this->worker->isTerminated();
    }

    /** Whether the worker is among the callers. */
    public function isWorking(): bool
    {
        return $this->isRunning() && !$this->worker?->isSuspended();
    }

    /** Runs the loop from {main}, until it ends or has an outcome for {main}, as Agenda::$outcome is. */
    public function run(): ?Closure
    {
        $agenda = $this->agenda;
        try {
            $agenda->isInMain = false;
            do {
                if ($outcome = $this->runShifts()) {
                    return $outcome;
                }
                // A destructor may resume {main}, or report the failure of a lost future.
                $found = \gc_collect_cycles();
            } while ($agenda->outcome !== null || (!$agenda->stopping && ($found > 0 || $agenda->tail > 0)));

            return null;
        } finally {
            $agenda->isInMain = true;
            if ($agenda->holding == 0 || !$this->isRunning()) {
                $agenda->noteEmpty();
            }
        }
    }

    /** Frees the fibers that have no callback. They refer to this object, which would wait for the cycle collector. */
    public function dismiss(): void
    {
        $this->spares = [];
        if ($this->isParked) {
            $this->isParked = false;
            $this->worker = null;
        }
    }

    private function runShifts(): ?Closure
    {
        $agenda = $this->agenda;
        if (!$this->isRunning()) {
            $agenda->stopping = $this->isOver = false;
            if ($this->worker?->isTerminated()) {
                $agenda->outcome = null;
            }
        }
        do {
            $this->worker = $this->isParked ? $this->worker : \array_pop($this->spares);
            $this->isParked = false;
            // PHP destroys suspended fibers at shutdown, and a later destructor may still use the loop.
            $this->worker?->isSuspended()
                ? $this->worker->resume(++$this->shift)
                : ($this->worker = new Fiber($this->work(...)))->start(++$this->shift);
            // A worker that a callback has suspended is relieved even before an outcome, as it may be abandoned.
        } while (!$this->isOver && !($agenda->outcome && $this->isParked));

        // {main} may keep the processor for long.
        $this->spares = $this->isOver ? [] : \array_slice($this->spares, -1);
        $outcome = $agenda->outcome;
        $agenda->outcome = null;

        return $outcome;
    }

    /** The life of a fiber. It holds no reference to itself, so that it is collected if a callback abandons it. */
    private function work(mixed $shift): void
    {
        $this->serve($shift);
        while ($this->isKept()) {
            $shift = Fiber::suspend();
            $this->serve($shift);
        }
    }

    /** Parks the running fiber or makes it a spare, if there is use for it. */
    private function isKept(): bool
    {
        $fiber = Fiber::getCurrent();
        if ($fiber === null || $fiber === $this->worker) {
            return $this->isParked = true;
        }
        // Whoever has kept its suspension can then neither wake nor suspend a later callback.
        if ($suspension = ($this->suspensions[$fiber] ?? null)?->get()) {
            $suspension->owner = null;
        }
        unset($this->suspensions[$fiber]);
        // This variable and the call that has resumed it refer to it. So may the program, as to a key of request state.
        if (\count($this->spares) >= self::MOST_SPARES || PollLoopSupport::isShared($fiber, 2)) {
            return false;
        }
        $this->spares[] = $fiber;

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
                if ($callback->enabled === true && $callback->order < $agenda->tick) {
                    /** @var Closure $closure */
                    $closure = $callback->closure;
                    $subject = $callback->subject;
                } else {
                    // An armed reader that is reported while it is disabled would be reported for ever.
                    $callback->armed && $agenda->touch($callback->key);
                    continue;
                }
                try {
                    if ($callback->kind <= Callback::WRITABLE) {
                        $result = $closure($callback->id, $subject);
                    } else {
                        $result = $this->call($callback, $closure, $subject);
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

    /** Calls a callback that is not a stream's, in the step that takes it off what is due. */
    private function call(Callback $callback, Closure $closure, mixed $subject): mixed
    {
        $agenda = $this->agenda;
        $id = $callback->id;
        if ($callback->kind == Callback::DEFER) {
            if ($callback->enabled === true && $callback->order < $agenda->tick) {
                $callback->enabled = $callback->closure = null;
                $agenda->holding -= $callback->referenced;
                unset($agenda->callbacks[$id], $agenda->pending[$id]);

                return $closure($id);
            }
        } elseif ($callback->kind == Callback::DELAY) {
            if ($agenda->core->queue->isTimerDue($callback->key) && $callback->enabled === true) {
                $callback->enabled = $callback->closure = null;
                $agenda->holding -= $callback->referenced;
                unset($agenda->callbacks[$id], $agenda->core->timers[$callback->key]);
                $result = $closure($id);
                $agenda->core->queue->cancelTimer($callback->key);

                return $result;
            }
        } elseif ($callback->kind == Callback::REPEAT) {
            if ($agenda->core->queue->repeatTimer($callback->key, $subject) && $callback->enabled === true) {
                return $closure($id);
            }
        } elseif ($callback->signalsOwed > 1) {
            --$callback->signalsOwed;

            return $closure($id, $subject);
        } elseif ($callback->spent) {
            $callback->enabled = $callback->closure = $callback->subject = null;
            $agenda->holding -= $callback->referenced;
            unset($agenda->callbacks[$id], $agenda->pending[$id], $agenda->subjects[$callback->key][$id]);
            $agenda->changed[$callback->key] = ++$agenda->serial;

            return $closure($id, $subject);
        } else {
            // TimerHandle::restart() withdraws a report.
            $isWithdrawn = ($agenda->core->watches[$callback->key]->watcher ?? null)?->getTriggeredEvents() === 0;
            if (isset($agenda->pending[$id])) {
                $callback->signalsOwed = 0;
                unset($agenda->pending[$id]);
                if (!$isWithdrawn) {
                    return $closure($id, $subject);
                }
            }
        }

        return null;
    }

    private function advance(): void
    {
        $this->due = [];
        $timeout = $this->spares ? self::SPARE_MILLISECONDS : -1;
        $due = $this->ticker->advance($timeout);
        if ($due) {
            $this->due = $due;
            $this->position = 0;
        } elseif ($due !== null) {
            $this->spares = [];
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
