<?php

declare(strict_types=1);

namespace Poll\Workerman;

use Closure;
use Poll\Internal\Describe;
use Poll\Internal\Interrupts;
use Poll\Internal\ListenerLoop;
use Poll\Internal\PcntlHandlers;
use Poll\Internal\StreamListeners;
use PollHandle;
use StreamPollHandle;
use Workerman\Events\EventInterface;

/**
 * Workerman's event loop on the poll extension. It keeps the habits of Workerman's own Select.
 *
 * @extends ListenerLoop<array{callable, array<mixed>}>
 */
final class PollEvent extends ListenerLoop implements EventInterface
{
    /**
     * A signal for one of the program's own pcntl handlers does not end a wait that begins just after it.
     * Select then runs the handler after so many milliseconds at most.
     */
    private const PCNTL_DELAY = 800;

    private bool $stopped = false;
    private int $lastTimerId = 0;

    /** @var array<int, callable> by signal number */
    private array $signalCallbacks = [];

    private ?Closure $errorHandler = null;

    /** @return array<string, mixed> what the loop waits for, and where each callback is written */
    public function __debugInfo(): array
    {
        return $this->describe(static fn (array $timer): mixed => $timer[0])
            + ['signals' => \array_map(Describe::callback(...), $this->signalCallbacks)];
    }

    /** @param array<mixed> $args */
    public function delay(float $delay, callable $func, array $args = []): int
    {
        $this->timers->add($id = ++$this->lastTimerId, $delay, [$func, $args], false);

        return $id;
    }

    /** @param array<mixed> $args */
    public function repeat(float $interval, callable $func, array $args = []): int
    {
        $this->timers->add($id = ++$this->lastTimerId, $interval, [$func, $args], true);

        return $id;
    }

    public function offDelay(int $timerId): bool
    {
        if (!isset($this->timers->all[$timerId])) {
            return false;
        }
        $this->timers->cancel($timerId);

        return true;
    }

    public function offRepeat(int $timerId): bool
    {
        return $this->offDelay($timerId);
    }

    public function deleteAllTimer(): void
    {
        foreach (\array_keys($this->timers->all) as $id) {
            $this->timers->cancel($id);
        }
    }

    public function getTimerCount(): int
    {
        return \count($this->timers->all);
    }

    public function onReadable(mixed $stream, callable $func): void
    {
        if (\is_resource($stream) || \gettype($stream) !== 'resource (closed)') {
            $this->streams->add($stream, \POLL_EVENT_READ, $func);
        }
    }

    public function offReadable(mixed $stream): bool
    {
        return $this->streams->remove($stream, \POLL_EVENT_READ);
    }

    public function onWritable(mixed $stream, callable $func): void
    {
        if (\is_resource($stream) || \gettype($stream) !== 'resource (closed)') {
            $this->streams->add($stream, \POLL_EVENT_WRITE, $func);
        }
    }

    public function offWritable(mixed $stream): bool
    {
        return $this->streams->remove($stream, \POLL_EVENT_WRITE);
    }

    public function onSignal(int $signal, callable $func): void
    {
        $held = Interrupts::hold();
        try {
            $this->signals->takeOver($signal);
            $this->signalCallbacks[$signal] = $func;
        } finally {
            $held && Interrupts::release();
        }
    }

    /** The signal is ignored from now on. */
    public function offSignal(int $signal): bool
    {
        $held = Interrupts::hold();
        try {
            $this->signals->ignore($signal);
            $callback = $this->signalCallbacks[$signal] ?? null;
            unset($this->signalCallbacks[$signal]);

            return $callback !== null;
        } finally {
            $held && Interrupts::release();
        }
    }

    /**
     * Calls the callback, with the handle, whenever the handle is ready. One that reports once is then removed.
     * As with a stream, a second callback for the same handle replaces the first.
     */
    public function onHandle(PollHandle|StreamPollHandle $handle, callable $callback): void
    {
        $this->watchHandle($handle, $callback(...));
    }

    /** False if the handle had no callback. */
    public function offHandle(PollHandle|StreamPollHandle $handle): bool
    {
        return $this->unwatchHandle($handle);
    }

    /** The handler gets what the callback of a timer, signal or handle throws. Without one, that is printed. */
    public function setErrorHandler(callable $errorHandler): void
    {
        $this->errorHandler = $errorHandler(...);
    }

    /** Runs until stop(), even with nothing to wait for. */
    public function run(): void
    {
        $hasPcntl = PcntlHandlers::isAvailable();
        $mayBeAsync = Interrupts::arePossible();
        // A forked child may have got a signal before it came here.
        if ($hasPcntl && $this->signalCallbacks) {
            \pcntl_signal_dispatch();
        }
        while (!$this->stopped) {
            // A timeout costs the kernel a timer, so there is none while no such handler would run.
            $runsHandlers = $this->signalCallbacks || ($mayBeAsync && \pcntl_async_signals());
            $this->turn($hasPcntl && $runsHandlers ? self::PCNTL_DELAY : -1);
            if ($hasPcntl && $this->signalCallbacks) {
                \pcntl_signal_dispatch();
            }
        }
    }

    /** Drops every callback, and ends the loop for good. */
    public function stop(): void
    {
        $this->stopped = true;
        $this->deleteAllTimer();
        foreach (\array_keys($this->signalCallbacks) as $signal) {
            $this->offSignal($signal);
        }
        foreach ($this->streams->all as $listeners) {
            $this->streams->drop($listeners);
        }
        foreach ($this->handles as $watcher) {
            $this->unwatchHandle($watcher->getHandle());
        }
    }

    protected function runTimer(mixed $timer): void
    {
        $this->guard($timer[0], $timer[1]);
    }

    protected function runSignal(int $signal): void
    {
        if ($callback = $this->signalCallbacks[$signal] ?? null) {
            $this->guard($callback, [$signal]);
        }
    }

    protected function runHandle(PollHandle|StreamPollHandle $handle, Closure $listener): void
    {
        $this->guard($listener, [$handle]);
    }

    protected function reportLoss(StreamListeners $listeners): void
    {
        $this->streams->drop($listeners);
        // Still open, so the system has refused it. That has no counterpart in Select, and must not pass unseen.
        if (\is_resource($listeners->stream)) {
            $this->report(new \Error('The system refused to watch ' . Describe::stream($listeners->stream) . '.'));
        }
    }

    /**
     * @param callable $callback
     * @param array<mixed> $arguments
     */
    private function guard(mixed $callback, array $arguments): void
    {
        try {
            $callback(...$arguments);
        } catch (\Throwable $thrown) {
            $this->report($thrown);
        }
    }

    private function report(\Throwable $thrown): void
    {
        if ($this->errorHandler === null) {
            echo (string) $thrown;
        } else {
            ($this->errorHandler)($thrown);
        }
    }
}
