<?php

declare(strict_types=1);

namespace Poll\Internal;

use Closure;
use Fiber;
use PollBackend;
use WeakReference;

/**
 * What the loops for ReactPHP and Workerman share: they call their listeners directly, one for each stream and event.
 *
 * Do not extend it. It has no tag to say so, since analysers would then refuse the loops' inherited public methods.
 */
abstract class ListenerLoop
{
    protected readonly Core $core;

    /** @var WeakReference<Fiber>|bool the fiber of the outermost run(), or whether that is in {main} */
    private WeakReference|bool $runner = false;

    /** @throws \RuntimeException if the extension is missing or too old */
    public function __construct(?PollBackend $backend = null)
    {
        $this->core = new Core($backend);
    }

    /** Whether the extension is loaded, and new enough. */
    public static function isSupported(): bool
    {
        return Extension::isSupported();
    }

    /**
     * A context's statistics, which count from the first call, and how much the loop has now.
     *
     * @return array{waits: int, events: int, idleSeconds: float, busySeconds: float, longestBusySeconds: float,
     *     streams: int, timers: int, signals: int, handles: int, descriptorLimit: ?int}
     */
    public function getStatistics(): array
    {
        [$timers, $signals] = [\count($this->core->timers), $this->getSignalCallbacks()];

        return $this->core->getStatistics($this->core->watches, $timers, $signals);
    }

    /** @return array<string, mixed> what the loop waits for: a line for each place where callbacks are written */
    public function __debugInfo(): array
    {
        $groups = ['read' => [], 'write' => [], 'timers' => [], 'handles' => [], 'signals' => []];
        foreach ($this->core->watches as $key => $watch) {
            $subject = static fn (): string => Describe::subject($watch->subject);
            $watch->reader === null || $groups[$key < 0 ? 'handles' : 'read'][] = [$watch->reader, $subject];
            $watch->writer === null || $groups['write'][] = [$watch->writer, $subject];
        }
        $secondsLeft = [];
        foreach ($timers = $this->core->timers as $id => $_) {
            $secondsLeft[$id] = (float) $this->core->queue->getSecondsLeft($id);
        }
        \asort($secondsLeft);
        foreach ($secondsLeft as $id => $left) {
            [$callback, , $period] = $this->unpackTimer($timers[$id]);
            $every = $period === null ? '' : \sprintf('every %g s, ', $period);
            $groups['timers'][] = [$callback, static fn (): string => \sprintf('%s%.3F s left', $every, $left)];
        }
        foreach ($this->getSignalCallbacks() as $signal => $callbacks) {
            foreach ($callbacks as $callback) {
                $groups['signals'][] = [$callback, static fn (): string => "signal $signal"];
            }
        }

        return ['backend' => $this->core->context->getBackend()] + \array_map(Describe::places(...), $groups);
    }

    public function run(): void
    {
        // react/async leaves a run() suspended in a fiber, and that one is not among the callers.
        $outer = $this->runner;
        if ($outer instanceof WeakReference ? $outer->get()?->isSuspended() !== false : !$outer) {
            $fiber = Fiber::getCurrent();
            $this->runner = $fiber === null ? true : WeakReference::create($fiber);
            unset($fiber);
        }
        try {
            $this->runTurns();
        } finally {
            if ($this->runner !== $outer) {
                $this->runner = $outer;
                $this->core->context->endTurn();
            }
        }
    }

    abstract protected function runTurns(): void;

    /** @return array<int, array<callable>> by signal */
    abstract protected function getSignalCallbacks(): array;

    /** @return array{callable, array<mixed>, ?float} the callback of an entry in Core::$timers, its arguments and period */
    abstract protected function unpackTimer(mixed $timer): array;

    /** Gets what the callback of a timer or handle has thrown. */
    abstract protected function fail(\Throwable $thrown): void;

    /** A stream with listeners was closed, or the system refused it. This is called each turn until it is dropped. */
    abstract protected function reportLoss(int $key, Watch $watch): void;

    /** Waits once, and runs $afterWait, the listeners of streams and then those of handles. */
    final protected function waitAndDispatch(?Closure $afterWait): void
    {
        $core = $this->core;
        if ($core->wrapped) {
            $core->followWrappers();
        }
        if (!$ready = $core->queue->wait($core->context, $core->timeout)) {
            $core->timers || $core->sweepTimers();
        }
        if ($afterWait) {
            $afterWait();
        }
        foreach ($ready as $key) {
            // As on the stock loops, a listener that has taken the place of a removed one gets its turn.
            if ($key > 0) {
                if (($watch = $core->watches[$key] ?? null) && ($listener = $watch->reader) !== null) {
                    /** @var callable $listener */
                    $stream = $watch->subject;
                    $listener($stream);
                }
            } elseif ($key < 0) {
                if (($watch = $core->watches[-$key] ?? null) && ($listener = $watch->writer) !== null) {
                    /** @var callable $listener */
                    $stream = $watch->subject;
                    $listener($stream);
                }
            } else {
                $this->runNotices();
            }
        }
    }

    /**
     * @param list<int> $due the timers' ids
     * @param bool $fromBatch as for PollLoopQueue::repeatTimer()
     */
    final protected function runTimers(array $due, bool $fromBatch): void
    {
        $core = $this->core;
        foreach ($due as $id) {
            // The timer is held, so that no other gets its id meanwhile.
            if (($timer = $core->timers[$id] ?? null) === null) {
                isset($core->timers[$id]) || $core->queue->cancelTimer($id);
                continue;
            }
            [$callback, $arguments, $period] = $this->unpackTimer($timer);
            try {
                if ($period !== null) {
                    if ($core->queue->repeatTimer($id, $period, $fromBatch) && isset($core->timers[$id])) {
                        $callback(...$arguments);
                    }
                } elseif ($core->queue->isTimerDue($id) && isset($core->timers[$id])) {
                    unset($core->timers[$id]);
                    $callback(...$arguments);
                    $core->queue->cancelTimer($id);
                }
            } catch (\Throwable $thrown) {
                $this->fail($thrown);
            }
        }
    }

    private function runNotices(): void
    {
        $core = $this->core;
        $core->takeNotices();
        foreach ($core->lost as $key => $watch) {
            isset($core->lost[$key]) && $this->reportLoss($key, $watch);
        }
        foreach ($core->reported as $key => $watch) {
            /** @var Closure $listener */
            [$listener, $handle] = [$watch->reader, $watch->subject];
            $isLast = !$watch->watcher?->isActive();
            try {
                // No events are left, if it is a timer that was restarted.
                if (!$watch->watcher?->getTriggeredEvents()) {
                    if ($watch->watcher !== null) {
                        unset($core->reported[$key]);
                    }
                } elseif (isset($core->reported[$key]) && $watch->reader === $listener) {
                    unset($core->reported[$key]);
                    if ($isLast) {
                        unset($core->watches[$key]);
                        $watch->reader = $watch->watcher = null;
                        ++$core->serial;
                    }
                    $listener($handle);
                }
            } catch (\Throwable $thrown) {
                $this->fail($thrown);
            }
        }
        $core->settle();
    }
}
