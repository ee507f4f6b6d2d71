<?php

declare(strict_types=1);

namespace Poll\Internal;

use PollContext;
use PollWatcher;
use StreamPollHandle;

/**
 * The streams of a loop that takes one listener for reading and one for writing. Each stream has one watcher.
 *
 * @internal
 */
final class Streams
{
    /** @var array<int, StreamListeners> by resource id; only this class writes to it */
    public array $all = [];

    /** @var array<int, PollWatcher> by resource id; only this class writes to it */
    public array $watchers = [];

    /** Counts the changes. One that is made from outside tells by it whether an asynchronous handler came between. */
    public int $changes = 0;

    private readonly bool $isInterruptible;

    public function __construct(private readonly PollContext $context)
    {
        $this->isInterruptible = Interrupts::arePossible();
    }

    /**
     * Replaces the listener for one event. A stream that is closed already is entered too, but never reported.
     *
     * @param resource|closed-resource $stream
     * @param callable $listener
     */
    public function add(mixed $stream, int $event, mixed $listener): void
    {
        $held = $this->isInterruptible && \pcntl_async_signals(false);
        try {
            ++$this->changes;
            if ($listeners = $this->all[$id = (int) $stream] ?? null) {
                $other = $event === \POLL_EVENT_READ ? $listeners->write : $listeners->read;
                $watcher = $this->watchers[$id] ?? null;
                if ($watcher?->isActive()) {
                    $watcher->modifyEvents($other === null ? $event : \POLL_EVENT_READ | \POLL_EVENT_WRITE);
                }
                // They live to the end of the call, since their destructors may use the loop.
                $old = [$listeners->read, $listeners->write];
            } else {
                $listeners = new StreamListeners($stream);
                if (\is_resource($stream) || \gettype($stream) !== 'resource (closed)') {
                    $this->watchers[$id] = $this->context->add(new StreamPollHandle($stream), $event, $listeners);
                }
                $this->all[$id] = $listeners;
            }
            if ($event === \POLL_EVENT_READ) {
                $listeners->read = $listener;
            } else {
                $listeners->write = $listener;
            }
        } finally {
            $held && Interrupts::release();
        }
    }

    /**
     * Removes the listener for one event. With none left, the stream is let go. False if there was none.
     *
     * @param resource|closed-resource $stream
     */
    public function remove(mixed $stream, int $event): bool
    {
        $held = $this->isInterruptible && \pcntl_async_signals(false);
        try {
            ++$this->changes;
            if (!$listeners = $this->all[$id = (int) $stream] ?? null) {
                return false;
            }
            if ($event === \POLL_EVENT_READ) {
                $old = $listeners->read;
                $other = $listeners->write;
                $listeners->read = null;
            } else {
                $old = $listeners->write;
                $other = $listeners->read;
                $listeners->write = null;
            }
            $watcher = $this->watchers[$id] ?? null;
            if ($other === null) {
                unset($this->all[$id], $this->watchers[$id]);
                $watcher?->remove();
            } elseif ($watcher?->isActive()) {
                $watcher->modifyEvents($event ^ (\POLL_EVENT_READ | \POLL_EVENT_WRITE));
            }

            return $old !== null;
        } finally {
            $held && Interrupts::release();
        }
    }

    /** Removes both listeners. */
    public function drop(StreamListeners $listeners): void
    {
        $this->remove($listeners->stream, \POLL_EVENT_READ);
        $this->remove($listeners->stream, \POLL_EVENT_WRITE);
    }

    /** @return array<string, array<string, string>> for a dump */
    public function describe(): array
    {
        $streams = [];
        foreach ($this->all as $listeners) {
            $streams[Describe::stream($listeners->stream)] = \array_map(
                Describe::callback(...),
                \array_filter(['read' => $listeners->read, 'write' => $listeners->write]),
            );
        }

        return $streams;
    }
}
