<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Poll\Internal\PcntlHandlers;
use Poll\Internal\Signals;
use PollContext;
use PollWatcher;

/**
 * Goes through the steps of each tick, and says which callbacks are due. It runs none of them.
 *
 * @internal
 */
final class Ticker
{
    /** A listener that raises its own signal must not hold up the streams. */
    private const MOST_SIGNALS_IN_A_TICK = 64;

    public readonly Timers $timers;
    public readonly Sources $sources;

    /** Whether the last wait found nothing in all of its time. */
    public bool $wasIdle = false;

    private readonly Signals $signals;
    private readonly bool $hasPcntl;

    /** How many more signals this tick may take. Null unless it is at that step. */
    private ?int $signalsLeft = null;

    /** @var list<Callback> those of this tick that come after the signals' */
    private array $afterSignals = [];

    public function __construct(private readonly Agenda $agenda, private readonly PollContext $context)
    {
        $this->signals = new Signals($context, Callback::SIGNAL);
        $this->timers = new Timers($context);
        $this->sources = new Sources($context, $this->signals);
        $this->hasPcntl = PcntlHandlers::isAvailable();
    }

    /**
     * Takes the next step.
     *
     * @param int $patience the most milliseconds to block for, or -1
     * @return ?list<Callback> those to run before the step after, if they are still enabled; null when the loop ends
     */
    public function advance(int $patience): ?array
    {
        $agenda = $this->agenda;
        if ($this->signalsLeft !== null) {
            return $this->takeSignal($this->signalsLeft);
        }
        if ($agenda->stopping || $agenda->holding == 0) {
            return null;
        }
        ++$agenda->tick;
        if ($agenda->changed) {
            $changed = $agenda->changed;
            $agenda->changed = [];
            $this->sources->update($changed);
        }
        if ($this->sources->refusals) {
            $this->raiseRefusals();
        }
        // As on Revolt's own drivers, these run after the wait: what they cause is reported in the next tick.
        $due = [];
        if ($deferred = $agenda->deferred) {
            $agenda->deferred = [];
            $due = \array_values($deferred);
        }
        if ($this->hasPcntl) {
            \pcntl_signal_dispatch();
        }
        $timers = $this->timers;
        if ($timers->alarmTime != $timers->earliest) {
            $timers->setAlarm();
        }
        // No signal handler can run between these comparisons and the wait, so what one has asked for is not slept on.
        if (
            !$due
            && $agenda->holding > 0
            && $agenda->tail == 0
            && \count($agenda->changed) + \count($agenda->deferred) == 0
            && $timers->alarmTime == $timers->earliest
            && $agenda->stopping === false
            && $agenda->outcome === null
        ) {
            $ready = $this->context->wait($patience);
            $this->wasIdle = !$ready;
        } else {
            $ready = $this->context->wait(0);
        }

        foreach ($ready as $watcher) {
            $watch = $watcher->getData();
            if (
                $watch instanceof Watch
                && ($callback = $watch->onlyReader) !== null
                && $watcher->getTriggeredEvents() == \POLL_EVENT_READ
            ) {
                $due[] = $callback;
            } else {
                \array_push($due, ...$this->receive($watcher, $watch));
            }
        }
        if ($timers->earliest < \INF && ($now = \hrtime(true)) >= $timers->earliest) {
            \array_push($due, ...$timers->takeDue($now, $agenda->tick, \count($agenda->callbacks)));
        }
        if ($this->signalsLeft !== null) {
            // @mago-expect analysis:invalid-property-assignment-value
            $this->afterSignals = \array_splice($due, \count($deferred));
        }

        return $due;
    }

    /** Does what must come right before a handle's or timer's callback, or a deferred one. False if it must not run. */
    public function prepare(Callback $callback): bool
    {
        if ($callback->kind === Callback::REPEAT) {
            $callback->enabledIn = $this->agenda->tick;
            $this->timers->start($callback);
        } elseif ($callback->kind !== Callback::HANDLE || $callback->spent) {
            $this->cancel($callback);
        } else {
            // TimerHandle::restart() withdraws a report.
            return $callback->source instanceof Watch && $callback->source->watcher?->getTriggeredEvents();
        }

        return true;
    }

    /** For a callback that was due, but is disabled or was enabled in this tick. */
    public function passOver(Callback $callback): void
    {
        if ($callback->enabled === false && $callback->kind <= Callback::WRITABLE) {
            $this->agenda->changed[$callback->id] = $callback;
        } elseif (
            $callback->enabled === true
            && ($callback->kind === Callback::HANDLE || $callback->kind === Callback::DEFER)
        ) {
            // A handle may not report again.
            $this->agenda->deferred[$callback->id] = $callback;
        }
    }

    /** Puts a callback that has been enabled into the ticks to come. */
    public function activate(Callback $callback): void
    {
        if ($callback->kind <= Callback::SIGNAL) {
            $this->agenda->changed[$callback->id] = $callback;
        } elseif ($callback->kind === Callback::DEFER) {
            $this->agenda->deferred[$callback->id] = $callback;
        } elseif ($callback->kind === Callback::HANDLE) {
            $this->sources->update([$callback]);
        } else {
            $this->timers->start($callback);
        }
    }

    public function cancel(Callback $callback): void
    {
        $agenda = $this->agenda;
        $agenda->holding -= (int) $callback->enabled & $callback->referenced;
        $callback->enabled = null;
        unset($agenda->callbacks[$callback->id]);
        if ($callback->kind >= Callback::DELAY) {
            $timers = $this->timers;
            unset($timers->unsorted[$callback->id]);
        } else {
            unset($agenda->changed[$callback->id]);
            $this->deactivate($callback);
        }
        // Last, as these may run a destructor.
        $callback->subject = null;
        $callback->closure = null;
    }

    /** Takes a callback that is no longer enabled out of the tick to come. */
    public function deactivate(Callback $callback): void
    {
        $id = $callback->id;
        if ($callback->enabled !== true) {
            unset($this->timers->unsorted[$id], $this->agenda->deferred[$id]);
        }
        if ($callback->source !== null || ($callback->kind <= Callback::HANDLE && $this->sources->isUpdating())) {
            $this->sources->update([$callback]);
        }
    }

    /** Builds the tick's lists again from the callbacks, after an exception or exit() has cut a step short. */
    public function recover(): void
    {
        $this->signalsLeft = null;
        $this->afterSignals = [];
        $this->sources->abandonUpdate();
        $this->timers->noteAlarm();
        $deferred = [];
        foreach ($this->agenda->callbacks as $id => $callback) {
            if ($callback->kind <= Callback::HANDLE) {
                $this->agenda->changed[$id] = $callback;
            } elseif ($callback->enabled !== true) {
                continue;
            } elseif ($callback->kind !== Callback::DEFER) {
                $this->timers->restore($callback);
            } elseif (!isset($this->agenda->deferred[$id])) {
                $deferred[$id] = $callback;
            }
        }
        $this->agenda->deferred = $deferred + $this->agenda->deferred;
    }

    /**
     * One signal's listeners at a time, so that a child which one of them forks gets none of the later signals.
     *
     * @return list<Callback>
     */
    private function takeSignal(int $left): array
    {
        if ($left > 0 && ($signal = $this->signals->next()) !== null) {
            $this->signalsLeft = $left - 1;

            return \array_values($this->sources->listeners[$signal] ?? []);
        }
        $due = $this->afterSignals;
        $this->afterSignals = [];
        $this->signalsLeft = null;

        return $due;
    }

    /**
     * Takes in any report but that of a stream which is just readable, for one callback.
     *
     * @return list<Callback>
     */
    private function receive(PollWatcher $watcher, mixed $watch): array
    {
        if ($watch === Callback::SIGNAL) {
            $this->signals->receive($watcher);
            $this->signalsLeft = self::MOST_SIGNALS_IN_A_TICK;

            return [];
        }
        if (!$watch instanceof Watch) {
            $this->timers->noteAlarm();

            return [];
        }

        $events = $watcher->getTriggeredEvents();
        if ($events & \POLL_EVENT_ERROR && !$watcher->isActive()) {
            $this->agenda->changed += $watch->readers + $watch->writers;

            return [];
        }
        // A hang-up or an error may come alone. It is for both the readers and the writers to find.
        $due = ($events & ~\POLL_EVENT_WRITE ? $watch->readers : [])
            + ($events & ~\POLL_EVENT_READ ? $watch->writers : []);
        if ($watch->key < 0 && !$watcher->isActive()) {
            $watch->readers = [];
            foreach ($due as $callback) {
                $callback->spent = true;
            }
        }

        return \array_values($due);
    }

    /** A lost source goes to the error handler if there is one. Anything else is thrown until it is cancelled. */
    private function raiseRefusals(): void
    {
        foreach ($this->sources->refusals as $id => [$callback, $refusal]) {
            unset($this->sources->refusals[$id]);
            if ($callback->enabled !== true || $callback->enabledIn === $this->agenda->tick) {
                continue;
            }
            if (!$refusal instanceof LostSource) {
                throw $refusal;
            }
            $error = new \Error($refusal->getMessage());
            if ($this->agenda->errorHandler === null) {
                throw $error;
            }
            // As a microtask, since cancelling may run destructors, which may suspend.
            $this->agenda->queue($this->drop(...), [$refusal->watch, $error]);
        }
    }

    private function drop(Watch $watch, \Error $error): void
    {
        if ($watch->members) {
            \array_map($this->cancel(...), $watch->members);
            throw $error;
        }
    }
}
