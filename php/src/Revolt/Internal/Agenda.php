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

    /** @var int counts the changes and the ticks, and so orders them */
    public $serial = 0;

    /** @var int the serial number when this tick began */
    public $tick = 0;

    /** @var int the same of the tick before */
    public $lastTick = 0;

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

    public function __construct(public readonly Core $core)
    {
    }

    public function queue(Closure $closure): void
    {
        $this->microtasks[$this->tail++] = [$closure, []];
        $this->core->timeout = 0;
    }

    /** Enables a callback that is new or disabled. */
    public function enable(Callback $callback): void
    {
        $core = $this->core;
        if ($callback->kind >= Callback::DELAY) {
            if ($callback->enabled === false) {
                $callback->enabled = true;
                $callback->order = ++$this->serial;
                $this->holding += $callback->referenced;
                $this->callbacks[$callback->id] = $core->timers[(int) $callback->key] = $callback;
                $core->queue->startTimer($callback->key, $callback->subject);
            }
        } elseif ($callback->kind === Callback::DEFER) {
            if ($callback->enabled === false) {
                $callback->enabled = true;
                $callback->order = ++$this->serial;
                $this->holding += $callback->referenced;
                $this->callbacks[$callback->id] = $this->pending[$callback->id] = $callback;
                $core->timeout = 0;
            }
        } elseif ($callback->enabled === false) {
            $callback->enabled = true;
            $callback->order = ++$this->serial;
            $this->holding += $callback->referenced;
            $this->callbacks[$callback->id] = $this->subjects[$callback->key][$callback->id] = $callback;
            $this->changed[$callback->key] = ++$this->serial;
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
                $this->core->queue->cancelTimer($callback->key);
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
            $callback->armed = $callback->spent = false;
            $callback->signalsOwed = 0;
            unset($this->pending[$callback->id]);
            $this->changed[$key = $callback->key] = ++$this->serial;
            if ($state === null) {
                unset($this->subjects[$key][$callback->id]);
            }
            // A stream's next tick will do, unless it is to be let go. The others end with their last enabled callback.
            if ($callback->kind > Callback::WRITABLE) {
                $others = $this->subjects[$key] ?? [];
                self::enabled($others) ?: $this->update($key);
            } elseif ($state === null && empty($this->subjects[$key])) {
                if (!isset($this->core->watches[$key])) {
                    unset($this->subjects[$key], $this->changed[$key]);
                } else {
                    $this->update($key);
                }
            }
        }
        if ($this->holding == 0) {
            $this->noteEmpty();
        }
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
        $this->changed[$key] = ++$this->serial;
    }

    /** Gives the core a subject's enabled callbacks. A refusal is thrown, and again at each tick while they stay. */
    public function update(int|string $key): void
    {
        while ($change = $this->changed[$key] ?? 0) {
            $readers = $writers = [];
            foreach ($this->subjects[$key] ?? [] as $callback) {
                $callback->armed = false;
                if ($callback->enabled && !$callback->spent) {
                    $callback->kind == Callback::WRITABLE
                        ? $writers[$callback->order] = $callback
                        : $readers[$callback->order] = $callback;
                }
            }
            if (\is_int($key)) {
                // Adding before removing keeps the watcher of a stream that turns from writing to reading.
                $readers && $this->listen($key, false, $readers);
                $writers && $this->listen($key, true, $writers);
                $readers || isset($this->core->watches[$key]->reader) && $this->core->removeListener($key, false);
                $writers || isset($this->core->watches[$key]->writer) && $this->core->removeListener($key, true);
            } else {
                $this->updateSignal($key, $readers + $writers);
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

    /** @param non-empty-array<int, Callback> $callbacks by their order */
    private function listen(int $key, bool $isWriter, array $callbacks): void
    {
        ($isOnly = \count($callbacks) == 1) || \ksort($callbacks);
        $first = $callbacks[\array_key_first($callbacks)];
        if (($subject = $first->subject) !== null) {
            $listener = $isOnly ? $first : \array_values($callbacks);
            $this->core->addListener($key, $subject, $isWriter, $listener);
            // As on the stock driver, a stream keeps its place for as long as one of these callbacks stays enabled.
            if ($key > 0 && $first->order > $this->lastTick) {
                $signedKey = $isWriter ? -$key : $key;
                $this->core->queue->setPlace($signedKey, $first->order);
            }
            $first->armed = $isOnly && $first->kind == Callback::READABLE;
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
