<?php

declare(strict_types=1);

namespace Poll\Internal;

use PollBackend;
use PollContext;
use PollException;
use PollLoopSupport;
use PollTimerQueue;
use PollWatcher;
use StreamPollHandle;

/**
 * The streams, handles, timers and signals of one loop. It says what is ready, and each library's loop runs that.
 *
 * An asynchronous signal handler may use the loop, run it, throw or exit in the middle of any code in this package.
 * PHP runs one only on entering a function, after a call and after a jump. So a condition that holds, the assignments
 * right under it and the one call that follows them are a *step*, which nothing interrupts. There is one rule:
 * each change is a step, and what is due stays in its table until the step that calls its callback.
 *
 * A property that is written for every event has its type only in a comment, and numbers on that path are compared
 * with ==. PHP's check of a type costs as much as the operation itself.
 *
 * @internal
 */
final class Core
{
    /** As in the extension. */
    private const DEEPEST_WRAPPER = 16;

    /** @var PollContext<\PollHandle|StreamPollHandle, int> the data is a watch's key, or 0 for the signals */
    public readonly PollContext $context;

    /** The deadlines of $timers. An id that has left that table stays due here until the loop cancels it. */
    public readonly PollTimerQueue $deadlines;

    public readonly Signals $signals;

    /** @var array<int, Watch> by their keys */
    public $watches = [];

    /** @var array<int, mixed> what the loop needs to run each timer, by id */
    public $timers = [];

    /** @var array<int, Watch> the handles whose listener has yet to hear of a report */
    public array $reported = [];

    /** @var array<int, Watch> the streams that were closed, or that the system refused, until they are let go */
    public array $lost = [];

    /** @var int the most milliseconds for the next wait, or -1. Whatever may give the loop work or end it sets 0 */
    public $timeout = 0;

    /** @var int counts the changes to watches. It orders the listeners, and tells that a handler came in between */
    public $serial = 0;

    /** @var array<int, Watch> the streams of user wrappers */
    private array $wrapped = [];

    /** @var bool true from a wait until its reports are sorted, and so still if that was cut short */
    private $isSorting = false;

    /** @throws \RuntimeException if the extension is missing or too old */
    public function __construct(?PollBackend $backend)
    {
        $this->context = Extension::createContext($backend);
        $this->deadlines = new PollTimerQueue();
        $this->signals = new Signals($this->context);
        // Later there may be no descriptor left to load it with.
        \class_exists(Watch::class);
    }

    /**
     * Replaces the listener for one event, and returns the old one. With no listener left, the subject is let go.
     * As in the arrays that stream_select() gets, a new listener goes last, and one that replaces another stays put.
     */
    public function setListener(int $key, mixed $subject, int $event, mixed $listener): mixed
    {
        $serial = ++$this->serial;
        $known = $this->watches[$key] ?? null;
        if ($known === null && $listener === null) {
            return null;
        }
        $watch = $known ?? $this->open($key, $subject);
        $reader = $watch->reader;
        $writer = $watch->writer;
        if ($event === \POLL_EVENT_READ) {
            $old = $reader;
            $reader = $listener;
            $old === null && $watch->readOrder = \PHP_INT_MIN + $serial;
        } else {
            $old = $writer;
            $writer = $listener;
            $old === null && $watch->writeOrder = $serial;
        }
        $events = ($reader === null ? 0 : \POLL_EVENT_READ) | ($writer === null ? 0 : \POLL_EVENT_WRITE);
        $watcher = $watch->watcher;
        try {
            if ($events === 0) {
                if ($serial === $this->serial) {
                    $watch->reader = $watch->writer = $watch->watcher = null;
                    unset($this->watches[$key], $this->wrapped[$key], $this->reported[$key], $this->lost[$key]);
                    $this->timeout = 0;
                    $watcher?->remove();
                    $watch->subject = $watch->inner = null;

                    return $old;
                }
            } elseif ($serial === $this->serial) {
                $watch->reader = $reader;
                $watch->writer = $writer;
                $this->watches[$key] = $watch;
                $watcher?->modifyEvents($events);

                return $old;
            }
        } catch (PollException $refusal) {
            if ($listener === null || !$watcher?->isActive()) {
                // Its end is reported in due course.
                return $old;
            }
            $old === null && $this->setListener($key, $subject, $event, null);
            throw $refusal;
        }
        $known ?? $watcher?->remove();

        return $this->setListener($key, $subject, $event, $listener);
    }

    /** Removes both listeners. */
    public function drop(Watch $watch): void
    {
        $this->setListener($watch->key, null, \POLL_EVENT_READ, null);
        $this->setListener($watch->key, null, \POLL_EVENT_WRITE, null);
    }

    /**
     * Waits once, until $timeout or the next timer. Handles, losses and signals go to their tables.
     *
     * @return array<int, Watch> the ready streams in the order of stream_select(), by read order or write order
     */
    public function wait(): array
    {
        if ($this->isSorting || $this->wrapped) {
            $this->prepare();
        }
        if ($this->reported || $this->lost || $this->signals->caught) {
            $this->timeout = 0;
        }
        $ready = [];
        $this->isSorting = true;
        foreach ($this->deadlines->wait($this->context, $this->timeout) as $watcher) {
            $watch = $this->watches[$key = $watcher->getData()] ?? null;
            $events = $watcher->getTriggeredEvents();
            if ($watch === null || $key < 0) {
                $this->note($key, $watcher);
            } elseif ($events == \POLL_EVENT_READ) {
                $ready[$watch->readOrder] = $watch;
            } elseif ($events == \POLL_EVENT_WRITE) {
                $ready[$watch->writeOrder] = $watch;
            } elseif ($watcher->isLost()) {
                $this->note($key, $watcher);
            } elseif ($events) {
                if ($events & ~\POLL_EVENT_WRITE && $watch->reader !== null) {
                    $ready[$watch->readOrder] = $watch;
                }
                // select() keeps a hang-up from the writer. With no reader to hear of it, the loop would spin.
                $isForWriter = $events & (\POLL_EVENT_WRITE | \POLL_EVENT_ERROR) || $watch->reader === null;
                if ($isForWriter && $watch->writer !== null) {
                    $ready[$watch->writeOrder] = $watch;
                }
            }
        }
        $this->isSorting = false;
        $this->timeout = 0;
        if (\count($ready) > 1) {
            \ksort($ready);
        }

        return $ready;
    }

    /**
     * The context's statistics, which count from the first call, and what the loop has now.
     *
     * @param list<int> $keys those of its streams and handles
     * @return array{waits: int, events: int, idleSeconds: float, busySeconds: float, longestBusySeconds: float,
     *     streams: int, timers: int, signals: int, handles: int, descriptorLimit: ?int}
     */
    public function getStatistics(array $keys, int $timers, int $signals): array
    {
        $streams = \count(\array_filter($keys, static fn (int $key): bool => $key > 0));

        return $this->context->getStatistics() + [
            'streams' => $streams,
            'timers' => $timers,
            'signals' => $signals,
            'handles' => \count($keys) - $streams,
            'descriptorLimit' => PollLoopSupport::getDescriptorLimit(),
        ];
    }

    /** A watch with no listener. Its watcher is paused, so one that an interruption leaves behind is not reported. */
    private function open(int $key, mixed $subject): Watch
    {
        $watch = new Watch();
        $watch->key = $key;
        $watch->subject = $subject;
        if ($key < 0 && \is_object($subject)) {
            $watch->watcher = $this->context->add($subject, 0, $key);
        } elseif (PollLoopSupport::getWrapper($subject) === null) {
            $watch->watcher = $this->connect($watch, $subject);
        } else {
            $watch->inner = self::unwrap($subject);
            $watch->watcher = $watch->inner === false ? null : $this->connect($watch, $watch->inner);
            $this->wrapped[$key] = $watch;
        }

        return $watch;
    }

    /** @param mixed $stream the watch's own, or the one inside its wrapper */
    private function connect(Watch $watch, mixed $stream): ?PollWatcher
    {
        if (\is_resource($stream) || \gettype($stream) !== 'resource (closed)') {
            return $this->context->add(new StreamPollHandle($watch->subject), 0, $watch->key);
        }
        $this->lost[$watch->key] = $watch;

        return null;
    }

    /** Takes in a report that is not a stream's readiness. */
    private function note(int $key, PollWatcher $watcher): void
    {
        $watch = $this->watches[$key] ?? null;
        if ($key === 0) {
            $this->signals->collect();
        } elseif ($key < 0 && $watch?->watcher === $watcher) {
            $this->reported[$key] = $watch;
        } elseif ($watch?->watcher === $watcher) {
            $this->lost[$key] = $watch;
        }
    }

    /** Finds the last reports of a wait that was cut short, and asks each user wrapper anew, as select does. */
    private function prepare(): void
    {
        foreach ($this->isSorting ? $this->watches : [] as $key => $watch) {
            if (($watcher = $watch->watcher) && !$watcher->isActive()) {
                $this->note($key, $watcher);
            }
        }
        foreach ($this->wrapped as $key => $watch) {
            $inner = self::unwrap($watch->subject);
            $serial = ++$this->serial;
            if (($this->watches[$key] ?? null) === $watch && $inner !== $watch->inner) {
                $this->follow($watch, $inner, $serial);
            }
        }
    }

    /** Watches the stream that a wrapper has now. If a handler comes in between, the next turn does it again. */
    private function follow(Watch $watch, mixed $inner, int $serial): void
    {
        $old = $watch->watcher;
        $watch->watcher = null;
        $watch->inner = false;
        unset($this->lost[$watch->key]);
        $old?->remove();
        $watcher = $inner === false ? null : $this->connect($watch, $inner);
        $events = ($watch->reader === null ? 0 : \POLL_EVENT_READ) | ($watch->writer === null ? 0 : \POLL_EVENT_WRITE);
        if ($serial === $this->serial) {
            $watch->watcher = $watcher;
            $watch->inner = $inner;
            $watcher?->modifyEvents($events);
        } else {
            $this->timeout = 0;
            $watcher?->remove();
        }
    }

    /** The innermost stream, open or closed, or false if a wrapper has none. */
    private static function unwrap(mixed $stream): mixed
    {
        for ($depth = 0; $depth < self::DEEPEST_WRAPPER; ++$depth) {
            $cast = [PollLoopSupport::getWrapper($stream), 'stream_cast'];
            if (!\is_callable($cast)) {
                break;
            }
            $stream = $cast(\STREAM_CAST_FOR_SELECT);
        }

        return \str_starts_with(\gettype($stream), 'resource') ? $stream : false;
    }
}
