<?php

declare(strict_types=1);

namespace Poll\Internal;

use PollContext;
use PollException;
use PollLoopQueue;
use SignalHandle;
use WeakReference;

/**
 * The signals of one loop.
 *
 * With ext-pcntl, that calls the listeners, as on the stock loops. One SignalHandle sees each signal first. It ends the
 * wait, and its record makes good a signal that pcntl drops, as it does behind a handler that throws.
 * Without ext-pcntl, the listeners are called from that record alone.
 *
 * pcntl's table holds this object, so its listeners outlive the loop and guard the process through the destructors.
 *
 * @internal
 */
final class Signals
{
    /** A SignalHandle refuses these where they report a crash or PHP's time limit, but pcntl takes them. */
    private const LEFT_TO_PCNTL = ['SIGPROF', 'SIGALRM', 'SIGRTMIN', 'SIGSEGV', 'SIGBUS', 'SIGFPE', 'SIGILL'];

    public readonly bool $hasPcntl;

    /** @var array<int, array<int, callable>> by signal, in the order added */
    public $listeners = [];

    /** @var array<int, int> the handle's record, oldest first. While it has entries, the loop owes a deliverCaught() */
    public $caught = [];

    /** @var array<int, int> by signal, how many more pcntl has passed on than were struck from the record */
    public array $heard = [];

    private ?SignalHandle $handle = null;
    private bool $isWatched = false;

    /** @var WeakReference<PollContext> weak, so that a loop which the program drops closes its streams at once */
    private readonly WeakReference $context;

    public function __construct(PollContext $context, private readonly PollLoopQueue $queue)
    {
        $this->context = WeakReference::create($context);
        $this->hasPcntl = PcntlHandlers::isAvailable();
        try {
            // With no pcntl to fall back on, its descriptors must be there when the process has run out of them.
            $this->handle = $this->hasPcntl ? null : new SignalHandle([SignalHandle::SIGTERM], true);
            $this->handle?->removeSignal(SignalHandle::SIGTERM);
        } catch (PollException) {
            // The first listener is told.
        }
    }

    /**
     * Catches a signal in place of its present handler, and gives it a first listener.
     *
     * @param callable $listener
     * @throws \ValueError if it is no signal, or cannot be caught
     */
    public function watch(int $signal, mixed $listener): void
    {
        $isRecorded = $this->prepare($signal);
        if ($this->hasPcntl) {
            $this->forget($signal);
            PcntlHandlers::subscribe($signal, $this, $listener);
        }
        ($isRecorded ? $this->handle : null)?->addSignal($signal);
        if (!$this->hasPcntl) {
            $this->listeners[$signal][0] = $listener;
        }
    }

    /**
     * Drops the signal's listeners. The earlier handler returns, unless the program has installed another since.
     *
     * @param bool $ignore has pcntl ignore the signal instead
     */
    public function unwatch(int $signal, bool $ignore = false): void
    {
        if ($this->hasPcntl) {
            PcntlHandlers::unsubscribe($signal, $this, $ignore);
            $this->forget($signal);
        } else {
            unset($this->listeners[$signal]);
        }
        if (!isset($this->listeners[$signal])) {
            $this->handle?->removeSignal($signal);
        }
    }

    /** Empties the handle into the record. */
    public function collect(): void
    {
        foreach ($this->handle?->getDelivered() ?? [] as $signal) {
            $this->caught[] = $signal;
        }
    }

    /** Calls the listeners for what is in the record and has not come through pcntl. Let pcntl dispatch first. */
    public function deliverCaught(): void
    {
        foreach ($this->caught as $position => $signal) {
            if (!isset($this->caught[$position])) {
                continue;
            }
            unset($this->caught[$position]);
            if ($this->heard[$signal] ?? 0) {
                --$this->heard[$signal];
            } elseif (!$this->hasPcntl || PcntlHandlers::wouldReach($signal, $this)) {
                $this->deliver($signal);
            }
        }
    }

    public function deliver(int $signal): void
    {
        foreach ($this->listeners[$signal] ?? [] as $listener) {
            // Called by PHP itself, a listener is free of this file's strict types, as on the stock loops.
            \array_map($listener, [$signal]);
        }
    }

    /** Has the context watch the handle. False if the signal is left to pcntl alone. */
    private function prepare(int $signal): bool
    {
        try {
            // The constructor refuses what pcntl would end the script for, before it asks for descriptors.
            $handle = new SignalHandle([$signal], !$this->hasPcntl);
            $handle->removeSignal($signal);
            if ($this->handle === null) {
                $this->handle = $handle;
            }
        } catch (\ValueError $refusal) {
            $names = \array_filter(self::LEFT_TO_PCNTL, \defined(...));
            $numbers = \array_map(\constant(...), $names);

            return $this->hasPcntl && \in_array($signal, $numbers, true) ? false : throw $refusal;
        } catch (PollException $refusal) {
            $this->hasPcntl || $this->handle || throw $refusal;
        }
        try {
            if ($this->handle !== null && !$this->isWatched) {
                $this->context->get()?->add($this->handle, \POLL_EVENT_READ, 0);
                $this->isWatched = true;
            }
        } catch (PollException $refusal) {
            $this->isWatched = $refusal->getCode() === PollException::ERROR_EXISTS;
            $this->hasPcntl || throw $refusal;
        }

        return true;
    }

    /** Strikes a signal from the record as its handler changes: what pcntl then does with it is meant. */
    private function forget(int $signal): void
    {
        $this->heard[$signal] = 0;
        try {
            $this->collect();
        } catch (PollException) {
            // Out of descriptors, in a forked child, whose handle has nothing yet.
        }
        $this->caught = \array_diff($this->caught, [$signal]);
        $this->caught && $this->queue->addNotice(0);
    }
}
