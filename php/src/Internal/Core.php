<?php

declare(strict_types=1);

namespace Poll\Internal;

use PollBackend;
use PollContext;
use PollException;
use PollLoopSupport;
use PollLoopQueue;
use PollWatcher;
use StreamPollHandle;

/**
 * The streams, handles, timers and signals of one loop. It says what is ready, and each library's loop runs that.
 *
 * An asynchronous signal handler may use the loop, run it, throw or exit in the middle of any code in this package.
 * PHP runs one only on entering a function, after a call and after a jump. So a condition that holds, the assignments
 * right under it and the one call that follows them are a *step*, which nothing interrupts. There is one rule:
 * each change is a step, and what is due stays in its table until the step that calls its callback.
 * No argument is the result of a call or a branch: PHP corrupts memory if a handler throws just before it is passed.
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

    /** The loops wait here. A timer that has left $timers stays due in it until it is cancelled. */
    public readonly PollLoopQueue $queue;

    public readonly Signals $signals;

    /** @var array<int, Watch> by key: a stream's resource id, or minus a handle's object id */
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

    /** @var array<int, Watch> the streams of user wrappers. While there are any, followWrappers() precedes each wait */
    public $wrapped = [];

    /** @throws \RuntimeException if the extension is missing or too old */
    public function __construct(?PollBackend $backend)
    {
        $this->context = Extension::createContext($backend);
        $this->queue = new PollLoopQueue();
        $this->signals = new Signals($this->context, $this->queue);
        // Later there may be no descriptor left to load it with.
        \class_exists(Watch::class);
    }

    /**
     * Sets the listener for one event. As in the arrays that stream_select() gets, a new one goes last, and one that
     * replaces another stays in its place.
     */
    public function addListener(int $key, mixed $subject, bool $isWriter, mixed $listener): void
    {
        $serial = ++$this->serial;
        if (($watch = $known = $this->watches[$key] ?? null) === null) {
            $watch = new Watch();
            $watch->subject = $subject;
            // Paused, so that a watcher which an interruption leaves behind is not reported.
            if (\is_resource($subject) && PollLoopSupport::getWrapper($subject) === null) {
                $handle = new StreamPollHandle($subject);
                $watch->watcher = $this->context->add($handle, 0, $key);
            } else {
                $watch->watcher = $this->openOther($key, $watch);
            }
        }
        // The old listener lives to the end of the call, since its destructor may use the loop.
        if ($isWriter) {
            ($old = $watch->writer) === null && $this->queue->setPlace(-$key, $serial);
            $reader = $watch->reader;
            $writer = $listener;
            $events = $reader === null ? \POLL_EVENT_WRITE : \POLL_EVENT_READ | \POLL_EVENT_WRITE;
        } else {
            ($old = $watch->reader) === null && $key > 0 && $this->queue->setPlace($key, $serial);
            $reader = $listener;
            $writer = $watch->writer;
            $events = $writer === null ? \POLL_EVENT_READ : \POLL_EVENT_READ | \POLL_EVENT_WRITE;
        }
        try {
            if ($serial == $this->serial) {
                $watch->reader = $reader;
                $watch->writer = $writer;
                $this->watches[$key] = $watch;
                $watch->watcher?->modifyEvents($events);

                return;
            }
        } catch (PollException $refusal) {
            // The end of an inactive one is reported in due course.
            if ($old === null && $watch->watcher?->isActive()) {
                $this->removeListener($key, $isWriter);
                throw $refusal;
            }

            return;
        }
        $watcher = $known === null ? $watch->watcher : null;
        if ($watcher !== ($this->watches[$key]->watcher ?? null) && $watcher?->isActive()) {
            $watcher->remove();
        }
        $this->addListener($key, $subject, $isWriter, $listener);
    }

    /** With no listener left, the stream or handle is let go. False if there was none for this event. */
    public function removeListener(int $key, bool $isWriter): bool
    {
        $serial = ++$this->serial;
        $watch = $this->watches[$key] ?? null;
        if (($old = $isWriter ? $watch?->writer : $watch?->reader) === null) {
            return false;
        }
        /** @var Watch $watch */
        if (($isWriter ? $watch->reader : $watch->writer) === null) {
            $watcher = $watch->watcher;
            if ($serial == $this->serial) {
                $watch->reader = $watch->writer = $watch->watcher = null;
                unset($this->watches[$key], $this->wrapped[$key], $this->reported[$key], $this->lost[$key]);
                $this->timeout = 0;
                $watcher?->remove();
                isset($this->watches[$key]) || $this->queue->dismiss($key);

                return true;
            }
        } else {
            $reader = $isWriter ? $watch->reader : null;
            $writer = $isWriter ? null : $watch->writer;
            $events = $isWriter ? \POLL_EVENT_READ : \POLL_EVENT_WRITE;
            try {
                if ($serial == $this->serial) {
                    $watch->reader = $reader;
                    $watch->writer = $writer;
                    $watch->watcher?->modifyEvents($events);

                    return true;
                }
            } catch (PollException) {
                // The stream is closed.
                return true;
            }
        }

        return $this->removeListener($key, $isWriter);
    }

    /** Removes both listeners. */
    public function drop(int $key): void
    {
        $this->removeListener($key, isWriter: false);
        $this->removeListener($key, isWriter: true);
    }

    /** Moves the queue's notices to the tables. Each wait says 0 again, until settle() finds the tables empty. */
    public function takeNotices(): void
    {
        $this->signals->collect();
        foreach ($this->queue->getNotices() as $key) {
            $watch = $this->watches[$key] ?? null;
            $isLost = $watch?->watcher?->isLost() ?? $watch?->inner !== false;
            if ($key < 0 && isset($this->watches[$key]) && $this->watches[$key] === $watch) {
                $this->reported[$key] = $watch;
                $this->queue->dismiss($key);
            } elseif ($key !== 0) {
                if ($isLost && isset($this->watches[$key]) && $this->watches[$key] === $watch) {
                    $this->lost[$key] = $watch;
                }
                $this->queue->dismiss($key);
            }
        }
    }

    /** Lets the next wait block, if nothing is left of the notices. */
    public function settle(): void
    {
        if (\count($this->reported) + \count($this->lost) + \count($this->signals->caught) === 0) {
            $this->queue->dismiss(0);
        }
    }

    /** Asks each user wrapper for its stream anew, as stream_select() does. */
    public function followWrappers(): void
    {
        foreach ($this->wrapped as $key => $watch) {
            $inner = self::unwrap($watch->subject);
            $serial = ++$this->serial;
            if (($this->watches[$key] ?? null) === $watch && $inner !== $watch->inner) {
                $old = $watch->watcher;
                $watch->watcher = null;
                $watch->inner = false;
                unset($this->lost[$key]);
                $old?->remove();
                $watcher = $this->connect($key, $watch, $inner);
                $events = ($watch->reader ? \POLL_EVENT_READ : 0) | ($watch->writer ? \POLL_EVENT_WRITE : 0);
                if ($serial === $this->serial) {
                    $watch->watcher = $watcher;
                    $watch->inner = $inner;
                    $watcher?->modifyEvents($events);
                } else {
                    // A handler came in between, so the next turn does it again.
                    $this->timeout = 0;
                    $watcher?->remove();
                }
            }
        }
    }

    /** Cancels the deadlines that are left of timers whose callback has thrown, exited or not returned yet. */
    public function sweepTimers(): void
    {
        foreach ($this->queue->getDueTimers() as $id) {
            isset($this->timers[$id]) || $this->queue->cancelTimer($id);
        }
    }

    /**
     * The context's statistics, which count from the first call, and what the loop has now.
     *
     * @param array<int, mixed> $subjects by the keys of its streams and handles
     * @param array<mixed> $signals
     * @return array{waits: int, events: int, idleSeconds: float, busySeconds: float, longestBusySeconds: float,
     *     streams: int, timers: int, signals: int, handles: int, descriptorLimit: ?int}
     */
    public function getStatistics(array $subjects, int $timers, array $signals): array
    {
        $streams = \array_filter($subjects, static fn (int $key): bool => $key > 0, \ARRAY_FILTER_USE_KEY);

        return $this->context->getStatistics() + [
            'streams' => \count($streams),
            'timers' => $timers,
            'signals' => \count($signals),
            'handles' => \count($subjects) - \count($streams),
            'descriptorLimit' => PollLoopSupport::getDescriptorLimit(),
        ];
    }

    /** The paused watcher for anything but an open stream of PHP's own. */
    private function openOther(int $key, Watch $watch): ?PollWatcher
    {
        if ($key < 0 && ($watch->subject instanceof \PollHandle || $watch->subject instanceof StreamPollHandle)) {
            try {
                return $this->context->add($watch->subject, 0, $key);
            } catch (PollException $refusal) {
                // A context takes a handle once, and a call that was interrupted may have added it.
                $watchers = $refusal->getCode() === PollException::ERROR_EXISTS ? $this->context->getWatchers() : [];
                foreach ($watchers as $watcher) {
                    if ($watcher->getHandle() === $watch->subject) {
                        return $watcher;
                    }
                }
                throw $refusal;
            }
        }
        if (PollLoopSupport::getWrapper($watch->subject) === null) {
            return $this->connect($key, $watch, $watch->subject);
        }
        $watcher = $this->connect($key, $watch, $watch->inner = self::unwrap($watch->subject));
        $this->wrapped[$key] = $watch;

        return $watcher;
    }

    /** @param mixed $stream the watch's own, or what its wrapper has led to */
    private function connect(int $key, Watch $watch, mixed $stream): ?PollWatcher
    {
        if (\gettype($stream) === 'resource (closed)') {
            $this->queue->addNotice($key);
        } elseif ($stream !== false || $stream === $watch->subject) {
            $handle = new StreamPollHandle($watch->subject);

            return $this->context->add($handle, 0, $key);
        }

        return null;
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
