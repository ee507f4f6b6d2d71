<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Poll\Internal\Signals;
use PollContext;
use PollException;
use PollHandle;
use StreamPollHandle;

/**
 * Brings the context's watchers into line with the callbacks of streams, signals and handles.
 *
 * A stream keeps its watcher for as long as it has a callback. AMPHP disables and enables a reader for every read, so
 * a disabled reader stays armed until its stream is reported.
 *
 * @internal
 */
final class Sources
{
    /** @var array<string, array{Callback, \Throwable}> why a callback could not be activated, by its id */
    public array $refusals = [];

    /** @var array<int, array<string, Callback>> by signal */
    public array $listeners = [];

    /** @var array<int, Watch> by their keys */
    private array $watches = [];

    /** @var list<Callback> what was passed to update() while it was running */
    private array $waiting = [];

    private bool $updating = false;

    public function __construct(private readonly PollContext $context, private readonly Signals $signals)
    {
    }

    /**
     * Acts on the present state of each callback. If this interrupts an earlier call, that one does the work.
     *
     * @param array<Callback> $callbacks
     */
    public function update(array $callbacks): void
    {
        if ($this->updating) {
            foreach ($callbacks as $callback) {
                $this->waiting[] = $callback;
            }

            return;
        }
        do {
            $this->updating = true;
            try {
                foreach ($callbacks as $callback) {
                    $this->apply($callback);
                }
            } finally {
                $this->updating = false;
                $callbacks = $this->waiting;
                $this->waiting = [];
            }
        } while ($callbacks);
    }

    public function isUpdating(): bool
    {
        return $this->updating;
    }

    /** For after exit() or a fatal error, which run no finally block. */
    public function abandonUpdate(): void
    {
        $this->updating = false;
    }

    private function apply(Callback $callback): void
    {
        // From here on, enable() asks for another update.
        $callback->armed = false;
        $enabled = $callback->enabled;
        $subject = $callback->subject;
        unset($this->refusals[$callback->id]);
        try {
            if ($callback->kind <= Callback::WRITABLE) {
                $this->applyStream($callback, $enabled, $subject);
            } elseif ($callback->kind === Callback::SIGNAL) {
                $this->applySignal($callback, $enabled, $subject);
            } else {
                $this->applyHandle($callback, $enabled, $subject);
            }
        } catch (LostSource | PollException | \TypeError | \ValueError $refusal) {
            $this->refusals[$callback->id] = [$callback, $refusal];
        }
    }

    private function applyStream(Callback $callback, ?bool $enabled, mixed $stream): void
    {
        $id = $callback->id;
        $watch = $callback->source;
        if (!$watch instanceof Watch) {
            if ($enabled === null) {
                return;
            }
            if (!\is_resource($stream) && \gettype($stream) !== 'resource (closed)') {
                throw new \TypeError("Callback $id needs a stream to watch, " . \get_debug_type($stream) . ' given');
            }
            $watch = $this->join($callback, (int) $stream);
        }
        unset($watch->readers[$id], $watch->writers[$id]);
        $watch->noteReaders();
        if ($enabled === null && $this->leave($callback, $watch)) {
            return;
        }

        $events = ($watch->readers ? \POLL_EVENT_READ : 0) | ($watch->writers ? \POLL_EVENT_WRITE : 0);
        if (!$enabled) {
            $this->setInterest($watch, $events);

            return;
        }
        $isReader = $callback->kind === Callback::READABLE;
        $wanted = $events | ($isReader ? \POLL_EVENT_READ : \POLL_EVENT_WRITE);
        if ($watch->watcher === null && \is_resource($stream)) {
            $watch->watcher = $this->context->add(new StreamPollHandle($stream), $wanted, $watch);
            $watch->events = $wanted;
        } elseif (!$this->setInterest($watch, $wanted)) {
            $this->setInterest($watch, $events);
            throw new LostSource($watch);
        }
        if ($isReader) {
            $watch->readers[$id] = $callback;
            $watch->noteReaders();
            $callback->armed = true;
        } else {
            $watch->writers[$id] = $callback;
        }
    }

    /** False if the stream has no active watcher. An inactive one is kept until all its callbacks have heard of it. */
    private function setInterest(Watch $watch, int $events): bool
    {
        $watcher = $watch->watcher;
        if ($watcher?->isActive()) {
            try {
                if ($events !== $watch->events) {
                    $watcher->modifyEvents($events);
                    $watch->events = $events;
                }

                return true;
            } catch (PollException $refusal) {
                if ($watcher->isActive()) {
                    throw $refusal;
                }
            }
        }
        if ($events === 0) {
            $watch->watcher = null;
        }

        return false;
    }

    private function applySignal(Callback $callback, ?bool $enabled, ?int $signal): void
    {
        if ($enabled && $signal !== null) {
            $this->signals->watch($signal);
            $callback->source = $signal;
            $this->listeners[$signal][$callback->id] = $callback;
        } elseif (\is_int($signal = $callback->source)) {
            $callback->source = null;
            unset($this->listeners[$signal][$callback->id]);
            if (empty($this->listeners[$signal])) {
                unset($this->listeners[$signal]);
                $this->signals->keepPending();
                $this->signals->unwatch($signal);
            }
        }
    }

    /** A handle is in the context only while one of its callbacks is enabled, so enabling restarts a timer. */
    private function applyHandle(Callback $callback, ?bool $enabled, PollHandle|StreamPollHandle|null $handle): void
    {
        $watch = $callback->source;
        if (!$watch instanceof Watch) {
            if ($handle === null) {
                return;
            }
            $watch = $this->join($callback, -\spl_object_id($handle));
        }
        unset($watch->readers[$callback->id]);
        $watcher = $watch->watcher;
        if ($enabled && $handle !== null) {
            $callback->spent = false;
            if (!$watcher?->isActive()) {
                if ($watcher?->hasTriggered(\POLL_EVENT_ERROR)) {
                    $watch->watcher = $watch->readers ? $watcher : null;
                    throw new LostSource($watch);
                }
                $watch->watcher = $this->context->add($handle, \POLL_EVENT_READ, $watch);
            }
            $watch->readers[$callback->id] = $callback;

            return;
        }
        if (!$watch->readers) {
            $watch->watcher = null;
            $watcher?->remove();
        }
        if ($enabled === null) {
            $this->leave($callback, $watch);
        }
    }

    private function join(Callback $callback, int $key): Watch
    {
        $watch = $callback->source = $this->watches[$key] ??= new Watch($key);
        $watch->members[$callback->id] = $callback;

        return $watch;
    }

    /** True if it was the last member, and the stream or handle has been let go. */
    private function leave(Callback $callback, Watch $watch): bool
    {
        $callback->source = null;
        unset($watch->members[$callback->id]);
        if ($watch->members) {
            return false;
        }
        unset($this->watches[$watch->key]);
        $watcher = $watch->watcher;
        $watch->watcher = null;
        $watcher?->remove();

        return true;
    }
}
