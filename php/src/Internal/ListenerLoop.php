<?php

declare(strict_types=1);

namespace Poll\Internal;

use Closure;
use PollBackend;
use PollContext;
use PollHandle;
use PollWatcher;
use StreamPollHandle;
use WeakReference;

/**
 * What the loops for ReactPHP and Workerman share: a turn that waits and then calls listeners directly.
 *
 * The listeners of streams run as the batch is read. If one throws, or runs the loop itself, the next wait reports
 * the other streams again. All else may be reported only once, so it is postponed to a queue that outlives the turn.
 *
 * Do not extend it. It has no tag to say so, since analysers would then refuse the loops' inherited public methods.
 *
 * @template T of object|array what the loop needs to run a timer
 */
abstract class ListenerLoop
{
    /** The data of the watchers for timers and signals. A stream's is its StreamListeners, a handle's its listener. */
    private const TIMERS = 'timers';
    private const SIGNALS = 'signals';

    /** The key in $postponed of every alarm, which no object's id is. With two, timers would run twice in one turn. */
    private const ALARM = 0;

    protected readonly Streams $streams;

    /** @var Timers<T> */
    protected readonly Timers $timers;

    protected readonly Signals $signals;

    /** @var array<int, PollWatcher> by the handle's object id */
    protected array $handles = [];

    /** @var array<int, PollWatcher|StreamListeners> by object id; a stream is here if it can never be reported again */
    protected array $postponed = [];

    private readonly PollContext $context;

    /** @var list<PollWatcher> what the last wait reported, until all of it is handled or postponed */
    private array $batch = [];

    /** @throws \RuntimeException if the extension is missing or too old */
    public function __construct(?PollBackend $backend = null)
    {
        $this->context = Extension::createContext($backend);
        $this->streams = new Streams($this->context);
        $this->timers = new Timers($this->context, self::TIMERS);
        // Weak, so that a loop which the program drops closes its streams at once.
        $loop = WeakReference::create($this);
        $this->signals = new Signals(
            $this->context,
            self::SIGNALS,
            static fn (int $signal) => $loop->get()?->runSignal($signal),
        );
    }

    /** Whether the extension is loaded, and new enough. */
    public static function isSupported(): bool
    {
        return Extension::isSupported();
    }

    /**
     * Counts from the first call.
     *
     * @return array{waits: int, events: int, idleSeconds: float, busySeconds: float, longestBusySeconds: float}
     */
    public function getStatistics(): array
    {
        return $this->context->getStatistics();
    }

    /** @param T $timer */
    abstract protected function runTimer(mixed $timer): void;

    abstract protected function runSignal(int $signal): void;

    abstract protected function runHandle(PollHandle|StreamPollHandle $handle, Closure $listener): void;

    /** A stream with listeners was closed, or the system refused it. This is called each turn until it is dropped. */
    abstract protected function reportLoss(StreamListeners $listeners): void;

    /** Waits once, for at most $timeout milliseconds, and runs what is ready. */
    final protected function turn(int $timeout): void
    {
        if ($this->batch) {
            $this->rescueBatch();
        }
        $batch = $this->batch = $this->context->wait($this->postponed ? 0 : $timeout);
        try {
            foreach ($batch as $watcher) {
                // None, if an earlier listener has removed the watcher or closed its stream.
                $events = $watcher->getTriggeredEvents();
                $listeners = $watcher->getData();
                if ($listeners instanceof StreamListeners) {
                    if ($events === \POLL_EVENT_READ) {
                        if (($listener = $listeners->read) !== null) {
                            $listener($listeners->stream);
                        }
                        continue;
                    }
                    if (!($events & \POLL_EVENT_ERROR) || $watcher->isActive()) {
                        // A hang-up or an error may come alone. It is for both the reader and the writer to find.
                        if ($events & ~\POLL_EVENT_WRITE && ($listener = $listeners->read) !== null) {
                            $listener($listeners->stream);
                        }
                        if ($events && ($listener = $listeners->write) !== null) {
                            $listener($listeners->stream);
                        }
                        continue;
                    }
                }
                if ($this->batch === $batch) {
                    $this->postpone($watcher);
                }
            }
        } catch (\Throwable $thrown) {
            $this->rescueBatch();
            throw $thrown;
        }
        if ($this->batch !== $batch) {
            // A listener has run the loop, which rescued this batch and finished the turn.
            return;
        }
        $this->batch = [];
        if ($this->postponed) {
            // Or a timer that runs the loop would keep removed streams open.
            unset($batch, $watcher, $listeners, $listener);
            $this->runPostponed();
        }
    }

    /** Replaces a handle's listener. */
    final protected function watchHandle(PollHandle|StreamPollHandle $handle, Closure $listener): void
    {
        $held = Interrupts::hold();
        try {
            $old = $this->handles[$id = \spl_object_id($handle)] ?? null;
            if ($old?->isActive()) {
                $old->modifyData($listener);
            } else {
                $this->handles[$id] = $this->context->add($handle, \POLL_EVENT_READ, $listener);
                $old?->remove();
            }
        } finally {
            $held && Interrupts::release();
        }
    }

    /** False if it was not watched. */
    final protected function unwatchHandle(PollHandle|StreamPollHandle $handle): bool
    {
        $held = Interrupts::hold();
        try {
            $watcher = $this->handles[$id = \spl_object_id($handle)] ?? null;
            unset($this->handles[$id]);
            $watcher?->remove();

            return $watcher !== null;
        } finally {
            $held && Interrupts::release();
        }
    }

    /**
     * @param callable(T): mixed $callbackOf
     * @return array<string, mixed> for a dump
     */
    final protected function describe(callable $callbackOf): array
    {
        return [
            'backend' => $this->context->getBackend(),
            'streams' => $this->streams->describe(),
            'timers' => $this->timers->describe($callbackOf),
            'handles' => \array_map(
                static fn (PollWatcher $watcher): array => [
                    'handle' => $watcher->getHandle(),
                    'callback' => Describe::callback($watcher->getData()),
                ],
                \array_values($this->handles),
            ),
        ];
    }

    /** Saves what would not be reported again from a batch whose reading was cut short. */
    private function rescueBatch(): void
    {
        foreach ($this->batch as $watcher) {
            $this->postpone($watcher);
        }
        $this->batch = [];
    }

    private function postpone(PollWatcher $watcher): void
    {
        $data = $watcher->getData();
        if (!$data instanceof StreamListeners) {
            $this->postponed[$data === self::TIMERS ? self::ALARM : \spl_object_id($watcher)] = $watcher;
        } elseif ($watcher->hasTriggered(\POLL_EVENT_ERROR) && !$watcher->isActive()) {
            $this->postponed[\spl_object_id($data)] = $data;
        }
    }

    private function runPostponed(): void
    {
        foreach ($this->postponed as $id => $report) {
            if (!isset($this->postponed[$id])) {
                continue;
            }
            // A loss and the alarm stay in the queue until they are seen through.
            if ($report instanceof StreamListeners) {
                if (($this->streams->all[(int) $report->stream] ?? null) === $report) {
                    $this->reportLoss($report);
                }
                unset($this->postponed[$id]);
            } elseif (($data = $report->getData()) === self::TIMERS) {
                $now = (int) \hrtime(true);
                while (!\is_bool($timer = $this->timers->takeDue($now))) {
                    $this->runTimer($timer);
                }
                /** @var bool $timer whether the alarm is set */
                if ($timer) {
                    unset($this->postponed[$id]);
                } else {
                    $this->postponed[$id] = $report;
                }
            } elseif ($data === self::SIGNALS) {
                unset($this->postponed[$id]);
                $this->signals->receive($report);
                while (($signal = $this->signals->next()) !== null) {
                    $this->runSignal($signal);
                }
            } else {
                unset($this->postponed[$id]);
                $this->deliver($report, $data);
            }
        }
    }

    private function deliver(PollWatcher $watcher, Closure $listener): void
    {
        // None, if it was removed meanwhile, or is a timer that was restarted.
        if ($watcher->getTriggeredEvents()) {
            $handle = $watcher->getHandle();
            if (!$watcher->isActive()) {
                $this->unwatchHandle($handle);
            }
            $this->runHandle($handle, $listener);
        }
    }
}
