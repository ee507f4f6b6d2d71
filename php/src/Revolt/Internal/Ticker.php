<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Poll\Internal\Core;

/**
 * Says which callbacks are due in each tick: deferred ones, and those of signals, streams, handles and timers.
 * It runs none of them.
 *
 * @internal
 */
final class Ticker
{
    /** @var bool whether the last tick had no callback to run */
    private $wasIdle = false;

    /** @var bool whether this tick's deferred callbacks were handed out before its wait */
    private $isHalfway = false;

    /** @var bool whether the last wait had notices, of which this tick takes the signals */
    private $isNoticed = false;

    private readonly Core $core;
    private readonly bool $hasPcntl;

    public function __construct(private readonly Agenda $agenda)
    {
        $this->core = $agenda->core;
        $this->hasPcntl = $this->core->signals->hasPcntl;
    }

    public function __destruct()
    {
        foreach (\array_keys($this->core->signals->listeners) as $signal) {
            $this->core->signals->unwatch($signal);
        }
    }

    /**
     * @param int $timeout the most milliseconds to block for, or -1
     * @return ?list<Callback> those to run before the next call, if they are still enabled; null when the loop ends
     */
    public function advance(int $timeout): ?array
    {
        $agenda = $this->agenda;
        $core = $this->core;
        $core->timeout = $timeout;
        $due = [];
        if ($this->isHalfway) {
            $this->isHalfway = false;
            $core->timeout = 0;
        } elseif ($agenda->stopping || $agenda->holding == 0 || $agenda->outcome) {
            return null;
        } else {
            $agenda->lastTick = $agenda->tick;
            $agenda->tick = ++$agenda->serial;
            if ($agenda->changed) {
                $this->activate();
            }
            if ($agenda->pending) {
                $due = \array_values($agenda->pending);
                // Revolt's own drivers run these after the wait, except where they were about to block.
                if ($this->wasIdle) {
                    $this->wasIdle = false;
                    $this->isHalfway = true;

                    return $due;
                }
            }
        }
        if ($this->hasPcntl) {
            \pcntl_signal_dispatch();
        }
        if ($agenda->signals || $this->isNoticed) {
            $due = [...$due, ...$this->takeSignals()];
        }
        if ($due || $agenda->tail > 0) {
            $core->timeout = 0;
        }
        if ($core->wrapped) {
            $core->followWrappers();
        }
        foreach ($core->queue->wait($core->context, $core->timeout) as $key) {
            $callback = $key > 0 ? $core->watches[$key]->reader ?? [] : $core->watches[-$key]->writer ?? [];
            if ($callback instanceof Callback) {
                $due[] = $callback;
            } else {
                $callbacks = $key === 0 ? $this->takeNotices() : $callback;
                \array_push($due, ...$callbacks);
            }
        }
        if ($core->timers || !$due) {
            foreach ($core->queue->getDueTimers() as $id) {
                isset($core->timers[$id]) ? $due[] = $core->timers[$id] : $core->queue->cancelTimer($id);
            }
        }
        $this->wasIdle = !$due;

        /** @var list<Callback> */
        return $due;
    }

    /** A lost stream goes to the error handler if there is one. Any other refusal is thrown until it is cancelled. */
    private function activate(): void
    {
        $agenda = $this->agenda;
        foreach (\array_keys($agenda->changed) as $key) {
            $agenda->update($key);
        }
        foreach ($this->core->lost as $key => $_) {
            // Until it is cancelled, each tick finds it again.
            $agenda->touch($key);
            $error = new \Error(
                ($key > 0 ? "Stream #$key" : 'Handle #' . -$key)
                . ' was closed, or the system refused to watch it, while a callback waits on it:'
                // Programs match on these words of Revolt's own driver.
                . ' ensure all callbacks on closed stream resources are cancelled',
            );
            $agenda->errorHandler ?? throw $error;
            // As a microtask, since cancelling may run destructors, which may suspend.
            $agenda->queue(static function () use ($agenda, $key, $error): void {
                foreach ($callbacks = $agenda->subjects[$key] ?? [] as $callback) {
                    $agenda->withdraw($callback, null);
                }
                $callbacks && throw $error;
            });
        }
    }

    /** @return list<Callback> a signal's callbacks for each time that it has come */
    private function takeSignals(): array
    {
        [$agenda, $due] = [$this->agenda, []];
        $this->core->signals->deliverCaught();
        $this->core->settle();
        $this->isNoticed = false;
        foreach ($agenda->signals as $position => $signal) {
            $callbacks = $agenda->subjects["signal $signal"] ?? [];
            foreach (Agenda::enabled($callbacks) as $callback) {
                if ($callback->enabled === true && $callback->lastSignal < $position) {
                    $callback->lastSignal = $position;
                    ++$callback->signalsOwed;
                    $due[] = $agenda->pending[$callback->id] = $callback;
                }
            }
            unset($agenda->signals[$position]);
        }

        return $due;
    }

    /** @return list<Callback> those of handles. Signals and losses are for the next tick */
    private function takeNotices(): array
    {
        [$agenda, $core, $due] = [$this->agenda, $this->core, []];
        $this->isNoticed = true;
        $core->takeNotices();
        foreach ($core->reported as $key => $watch) {
            [$isLast, $callbacks] = [!$watch->watcher?->isActive(), $agenda->subjects[$key] ?? []];
            if ($watch->watcher?->isLost()) {
                $core->lost[$key] = $watch;
            } else {
                foreach (Agenda::enabled($callbacks) as $callback) {
                    if ($callback->enabled === true) {
                        $callback->spent = $isLast;
                        $due[] = $agenda->pending[$callback->id] = $callback;
                    }
                }
                if ($isLast) {
                    // A callback that comes from now on needs a watcher of its own.
                    $agenda->touch($key);
                    $core->drop($key);
                }
            }
            unset($core->reported[$key]);
        }
        foreach ($core->lost as $key => $_) {
            $agenda->touch($key);
        }

        return $due;
    }
}
