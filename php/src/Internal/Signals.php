<?php

declare(strict_types=1);

namespace Poll\Internal;

use Closure;
use NotifyHandle;
use PollContext;
use PollWatcher;
use SignalHandle;
use SplQueue;

/**
 * The signals of one loop.
 *
 * A signal takes one of two routes. Normally an exclusive SignalHandle catches it. Behind that stands a pcntl handler,
 * as on the stock loops, for programs that save, call or put back a handler, for a forked child that has not used the
 * loop yet, and for the signals that a SignalHandle refuses.
 *
 * Either way a watcher turns ready. The loop passes it to receive(), and then calls next() until that gives null.
 *
 * @internal
 */
final class Signals
{
    /** A SignalHandle refuses these where they report a crash or PHP's time limit, but pcntl takes them. */
    private const LEFT_TO_PCNTL = ['SIGPROF', 'SIGALRM', 'SIGRTMIN', 'SIGSEGV', 'SIGBUS', 'SIGFPE', 'SIGILL'];

    /** @var array<int, ?PollWatcher<SignalHandle, mixed>> by signal; null where only pcntl catches it */
    private array $watchers = [];

    /** @var SplQueue<array{int, int|false}> each signal with the process that got it */
    private readonly SplQueue $queue;

    private readonly SignalOrder $order;

    /** Ready while the queue has entries, so that none is stranded when a listener throws. */
    private ?NotifyHandle $waker = null;

    /** @var ?Closure(int): void what pcntl's handler calls; null without pcntl */
    private ?Closure $receiver = null;

    /**
     * @param mixed $data the data of every watcher that this adds, by which the loop knows them
     * @param ?Closure(int): void $atOnce gets what comes through pcntl, in place of the queue
     */
    public function __construct(
        private readonly PollContext $context,
        private readonly mixed $data,
        private readonly ?Closure $atOnce = null,
    ) {
        $this->queue = new SplQueue();
        $this->order = new SignalOrder($context);
    }

    public function __destruct()
    {
        foreach (\array_keys($this->watchers) as $signal) {
            $this->unwatch($signal);
        }
    }

    /**
     * Catches a signal in place of its present handler. If it is watched already, nothing changes.
     *
     * @throws \ValueError if it is no signal, or cannot be caught
     */
    public function watch(int $signal): void
    {
        if (\array_key_exists($signal, $this->watchers)) {
            return;
        }
        $handle = self::createHandle($signal);
        if ($this->waker === null) {
            $this->prepare();
        }
        $this->watchers[$signal] = null;
        try {
            if ($this->receiver !== null) {
                PcntlHandlers::subscribe($signal, $this, $this->receiver);
            }
            if ($handle !== null) {
                $this->watchers[$signal] = $this->context->add($handle, \POLL_EVENT_READ, $this->data);
            }
        } catch (\Throwable $refusal) {
            $this->unwatch($signal);
            throw $refusal;
        }
        $this->renewOrder();
    }

    /** The earlier handler returns, unless the program has installed another since. */
    public function unwatch(int $signal): void
    {
        if (!\array_key_exists($signal, $this->watchers)) {
            return;
        }
        $watcher = $this->watchers[$signal];
        unset($this->watchers[$signal]);
        $watcher?->remove();
        $this->renewOrder();
        if ($this->receiver !== null && PcntlHandlers::unsubscribe($signal, $this) && $watcher !== null) {
            // pcntl has also displaced any SignalHandle that the program watches. This puts it back in front.
            try {
                $this->context->add($watcher->getHandle(), \POLL_EVENT_READ)->remove();
            } catch (\PollException) {
                // Out of descriptors, in a forked child.
            }
        }
    }

    /** Before unwatch(): what has come already is delivered if the signal is watched again before the next wait. */
    public function keepPending(): void
    {
        try {
            $this->collect();
        } catch (\PollException) {
            // Out of descriptors, in a forked child, to which no signal has come yet.
        }
    }

    /** As watch(), but a signal that is watched already is taken back from any handler installed since. */
    public function takeOver(int $signal): void
    {
        if (!\array_key_exists($signal, $this->watchers)) {
            $this->watch($signal);
        } elseif ($this->receiver !== null) {
            PcntlHandlers::subscribe($signal, $this, $this->receiver);
            // The same handle, with the signals that wait in it, goes back in front.
            if ($watcher = $this->watchers[$signal]) {
                $this->watchers[$signal] = null;
                $watcher->remove();
                $this->watchers[$signal] = $this->context->add($watcher->getHandle(), \POLL_EVENT_READ, $this->data);
                $this->renewOrder();
            }
        }
    }

    /** Keeps a signal from harming the process. Without pcntl it stays watched, and the loop must pass it over. */
    public function ignore(int $signal): void
    {
        if (PcntlHandlers::isAvailable()) {
            \pcntl_signal($signal, \SIG_IGN);
            $this->unwatch($signal);
        }
    }

    /** Takes in what one of this object's watchers has to report. */
    public function receive(PollWatcher $watcher): void
    {
        if ($watcher->getHandle() instanceof SignalHandle) {
            $this->collect();
        }
    }

    /** The oldest signal that waits. Call it right before the listeners: a forked child gets none of its parent's. */
    public function next(): ?int
    {
        while (!$this->queue->isEmpty()) {
            [$signal, $process] = $this->queue->dequeue();
            if ($process === \getmypid() && \array_key_exists($signal, $this->watchers)) {
                return $signal;
            }
        }
        $this->waker?->clear();

        // An asynchronous handler may have come in between.
        return $this->queue->isEmpty() ? null : $this->next();
    }

    /** Moves the signals from every handle to the queue. */
    private function collect(): void
    {
        $counts = [];
        foreach ($this->watchers as $signal => $watcher) {
            if ($watcher?->isActive()) {
                $counts[$signal] = \count($watcher->getHandle()->getDelivered());
            }
        }
        foreach ($this->order->sort($counts) as $signal) {
            $this->queue->enqueue([$signal, \getmypid()]);
            $this->waker?->notify();
        }
    }

    /** It leaves out the signals whose handler the program has replaced, or it would take them back. */
    private function renewOrder(): void
    {
        $this->keepPending();
        $signals = \array_keys(\array_filter($this->watchers));
        if ($this->receiver !== null) {
            $signals = \array_values(\array_filter($signals, PcntlHandlers::isInstalled(...)));
        }
        $this->order->follow($signals);
    }

    private static function createHandle(int $signal): ?SignalHandle
    {
        try {
            return new SignalHandle([$signal], true);
        } catch (\ValueError $refusal) {
            $numbers = \array_map(\constant(...), \array_filter(self::LEFT_TO_PCNTL, \defined(...)));

            return PcntlHandlers::isAvailable() && \in_array($signal, $numbers, true) ? null : throw $refusal;
        }
    }

    /** Waits for the first signal, so that a loop without any spends no descriptor. */
    private function prepare(): void
    {
        [$waker, $queue, $atOnce] = [new NotifyHandle(), $this->queue, $this->atOnce];
        $this->context->add($waker, \POLL_EVENT_READ, $this->data);
        $this->waker = $waker;
        if (PcntlHandlers::isAvailable()) {
            $this->receiver = static function (int $signal) use ($waker, $queue, $atOnce): void {
                if ($atOnce === null) {
                    $queue->enqueue([$signal, \getmypid()]);
                }
                // For $atOnce too: the loop may be about to block, and a listener may stop it.
                $waker->notify();
                $atOnce && $atOnce($signal);
            };
        }
    }
}
