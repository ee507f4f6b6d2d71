<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Closure;
use Poll\Internal\Core;
use WeakReference;

/**
 * What the program has asked of the driver, and how that reaches the core. Each change is a step, as Core explains.
 *
 * @internal
 */
final class Agenda
{
    /** @var array<string, Callback> all that are not cancelled, by id */
    public $callbacks = [];

    /** @var int how many callbacks are both enabled and referenced, and so keep the loop running */
    public $holding = 0;

    /** @var int the core's serial number when this tick began */
    public $tick = 0;

    /** The same of the tick before. */
    public int $lastTick = 0;

    /** @var array<int|string, array<string, Callback>> the callbacks of each stream, handle and signal */
    public array $subjects = [];

    /** @var array<int|string, int> the subjects that the core has yet to hear of, each with its last change */
    public array $changed = [];

    /** @var array<string, Callback> deferred callbacks, and those of handles and signals that have a report to hear */
    public array $pending = [];

    /** @var array<int, int> the signals that have come, oldest first */
    public array $signals = [];

    /** @var array<int, FiberSuspension|array{Closure, array<mixed>}|null> a queue: fibers to resume, and calls */
    public $microtasks = [];

    /** @var int the key of the oldest microtask */
    public $head = 0;

    /** @var int the key for the next microtask */
    public $tail = 0;

    public bool $stopping = false;

    /** Whether {main} has the processor, between two of its suspensions or outside the loop. */
    public bool $isInMain = true;

    /** @var ?Closure(): mixed returns or throws what {main} is to get, before anything else runs */
    public ?Closure $outcome = null;

    /** @var ?Closure(\Throwable): mixed */
    public ?Closure $errorHandler = null;

    private int $changes = 0;

    public function __construct(public readonly Core $core)
    {
    }

    /** @param array<mixed> $arguments */
    public function queue(Closure $closure, array $arguments = []): void
    {
        $this->microtasks[$this->tail++] = [$closure, $arguments];
        $this->core->timeout = 0;
    }

    /** Enables a callback that is new or disabled. */
    public function enable(Callback $callback): void
    {
        $core = $this->core;
        if ($callback->kind >= Callback::DELAY) {
            if ($callback->enabled === false) {
                $callback->enabled = true;
                $callback->order = ++$core->serial;
                $this->holding += $callback->referenced;
                $this->callbacks[$callback->id] = $core->timers[$callback->key] = $callback;
                $core->deadlines->start($callback->key, $callback->subject);
            }
        } elseif ($callback->kind === Callback::DEFER) {
            if ($callback->enabled === false) {
                $callback->enabled = true;
                $callback->order = ++$core->serial;
                $this->holding += $callback->referenced;
                $this->callbacks[$callback->id] = $this->pending[$callback->id] = $callback;
                $core->timeout = 0;
            }
        } elseif ($callback->enabled === false) {
            $callback->enabled = true;
            $callback->order = ++$core->serial;
            $this->holding += $callback->referenced;
            $this->callbacks[$callback->id] = $this->subjects[$callback->key][$callback->id] = $callback;
            $this->changed[$callback->key] = ++$this->changes;
            $core->timeout = 0;
        }
    }

    /** @param ?bool $state false to disable the callback, null to cancel it */
    public function withdraw(Callback $callback, ?bool $state): void
    {
        if ($callback->kind >= Callback::DELAY) {
            if ($callback->enabled !== null) {
                $this->holding -= (int) $callback->enabled & $callback->referenced;
                $callback->enabled = $state;
                unset($this->core->timers[$callback->key]);
                $this->core->deadlines->cancel($callback->key);
            }
        } elseif ($callback->kind === Callback::DEFER) {
            if ($callback->enabled !== null) {
                $this->holding -= (int) $callback->enabled & $callback->referenced;
                $callback->enabled = $state;
                unset($this->pending[$callback->id]);
            }
        } elseif ($callback->enabled !== null) {
            $this->holding -= (int) $callback->enabled & $callback->referenced;
            $callback->enabled = $state;
            $callback->armed = null;
            $callback->signalsOwed = 0;
            $callback->spent = false;
            unset($this->pending[$callback->id]);
            $this->changed[$callback->key] = ++$this->changes;
            if ($state === null) {
                unset($this->subjects[$callback->key][$callback->id]);
            }
            // A stream's next tick will do, unless it is to be let go. The others end with their last enabled callback.
            $others = $this->subjects[$callback->key] ?? [];
            if (!$others || ($callback->kind > Callback::WRITABLE && !self::enabled($others))) {
                $this->update($callback->key);
            }
        }
        $this->holding == 0 && $this->noteEmpty();
        if ($state === null) {
            unset($this->callbacks[$callback->id]);
            // Last, as these may run a destructor.
            $callback->subject = null;
            $callback->closure = null;
        }
    }

    /** Nothing keeps the loop running any more: it must not block, and {main} does not hold it up. */
    public function noteEmpty(): void
    {
        $this->core->timeout = 0;
        $this->isInMain && $this->core->context->endTurn();
    }

    /** Has the next tick look at a subject's callbacks again. */
    public function touch(int|string $key): void
    {
        $this->changed[$key] = ++$this->changes;
    }

    /** Gives the core a subject's enabled callbacks. A refusal is thrown, and again at each tick while they stay. */
    public function update(int|string $key): void
    {
        while ($change = $this->changed[$key] ?? 0) {
            $callbacks = $this->subjects[$key] ?? [];
            foreach ($callbacks as $callback) {
                $callback->armed = null;
            }
            if (\is_int($key)) {
                $this->updateWatch($key, self::enabled($callbacks));
            } else {
                $this->updateSignal($key, self::enabled($callbacks));
            }
            if (isset($this->changed[$key]) && $this->changed[$key] === $change) {
                unset($this->changed[$key]);
                if (empty($this->subjects[$key])) {
                    unset($this->subjects[$key]);
                }
            } else {
                // A handler came in between. If it ran this method, what it gave the core may have been overwritten.
                $this->touch($key);
            }
        }
    }

    /**
     * @param array<Callback> $callbacks
     * @return array<int, Callback> those that wait for their subject, in the order enabled
     */
    public static function enabled(array $callbacks): array
    {
        $enabled = [];
        foreach ($callbacks as $callback) {
            if ($callback->enabled && !$callback->spent) {
                $enabled[$callback->order] = $callback;
            }
        }
        \count($enabled) > 1 && \ksort($enabled);

        return $enabled;
    }

    /** @param array<int, Callback> $callbacks */
    private function updateWatch(int $key, array $callbacks): void
    {
        [$core, $sides] = [$this->core, [\POLL_EVENT_READ => [], \POLL_EVENT_WRITE => []]];
        foreach ($callbacks as $callback) {
            $sides[$callback->kind === Callback::WRITABLE ? \POLL_EVENT_WRITE : \POLL_EVENT_READ][] = $callback;
        }
        // Adding before removing keeps the watcher of a stream that turns from writing to reading.
        foreach ($sides as $event => $side) {
            $first = $side[0] ?? null;
            if (($subject = $first?->subject) === null) {
                continue;
            }
            $old = $core->setListener($key, $subject, $event, isset($side[1]) ? $side : $first);
            // As on the stock driver, a stream keeps its place for as long as one of these callbacks stays enabled.
            $isNew = $old === null || $first->order > $this->lastTick;
            if (!$watch = $core->watches[$key] ?? null) {
                continue;
            } elseif ($event === \POLL_EVENT_WRITE) {
                $isNew && $watch->writeOrder = $first->order;
            } else {
                $isNew && $watch->readOrder = \PHP_INT_MIN + $first->order;
                $first->armed = $key > 0 && !isset($side[1]) ? $watch : null;
            }
        }
        foreach ($sides as $event => $side) {
            $side || $core->setListener($key, null, $event, null);
        }
    }

    /**
     * @param string $key "signal" with its number, or that of the callbacks whose stream is none
     * @param array<int, Callback> $callbacks
     */
    private function updateSignal(string $key, array $callbacks): void
    {
        $signals = $this->core->signals;
        if (!\str_starts_with($key, 'signal ')) {
            foreach ($callbacks as $callback) {
                $type = \get_debug_type($callback->subject);
                throw new \TypeError("Callback $callback->id needs a stream to watch, $type given");
            }
        } elseif (isset($signals->listeners[$signal = (int) \substr($key, 7)])) {
            $callbacks || $signals->unwatch($signal);
        } elseif ($callbacks) {
            // Weak, since pcntl's table holds the listener.
            $reference = WeakReference::create($this);
            $signals->watch($signal, static function (int $signal) use ($reference): void {
                if ($agenda = $reference->get()) {
                    $agenda->signals[] = $signal;
                    $agenda->core->timeout = 0;
                }
            });
        }
    }
}
