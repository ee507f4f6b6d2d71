<?php

declare(strict_types=1);

namespace Poll\Workerman;

use Closure;
use Poll\Internal\Describe;
use Poll\Internal\ListenerLoop;
use Poll\Internal\Watch;
use PollHandle;
use StreamPollHandle;

/**
 * PollEvent without its interface, which each major version of Workerman declares differently.
 * As on Workerman's Select, a turn runs streams, timers and then signals, and the loop runs until stop().
 *
 * Do not extend it. It has no tag to say so, since analysers would then refuse PollEvent's inherited methods.
 */
class WorkerLoop extends ListenerLoop
{
    /**
     * A signal for one of the program's own pcntl handlers does not end a wait that begins just after it.
     * Select then runs the handler after so many milliseconds at most.
     */
    private const PCNTL_DELAY = 800;

    /** How often, in milliseconds, the streams of onExcept() are looked at. A context does not report urgent data. */
    private const EXCEPT_DELAY = 10;

    /** Timers that timers add run in the same turn. Select would let an endless chain of them starve the streams. */
    private const LONGEST_TIMER_CHAIN = 1000;

    /** Workerman 4 has another turn: timers, streams, and pcntl's handlers even if no signal has a callback. */
    protected bool $isVersion4 = false;

    private bool $stopped = false;
    private int $lastTimerId = 0;

    /** @var array<int, callable> by signal number */
    private array $signalCallbacks = [];

    /** @var array<int, array{resource, callable}> by resource id */
    private array $excepted = [];

    private ?Closure $errorHandler = null;

    /** @param array<mixed> $args */
    public function delay(float $delay, callable $func, array $args = []): int
    {
        $this->core->timers[$id = ++$this->lastTimerId] = [$func, $args, null];
        $this->core->queue->startTimer($id, $delay);

        return $id;
    }

    /** @param array<mixed> $args */
    public function repeat(float $interval, callable $func, array $args = []): int
    {
        $this->core->timers[$id = ++$this->lastTimerId] = [$func, $args, $interval];
        $this->core->queue->startTimer($id, $interval);

        return $id;
    }

    public function offDelay(int $timerId): bool
    {
        $core = $this->core;
        // It lives to the end of the call, since a destructor that it holds may use the loop.
        $timer = $core->timers[$timerId] ?? null;
        unset($core->timers[$timerId]);
        $core->queue->cancelTimer($timerId);

        return $timer !== null;
    }

    public function offRepeat(int $timerId): bool
    {
        return $this->offDelay($timerId);
    }

    public function deleteAllTimer(): void
    {
        foreach (\array_keys($this->core->timers) as $id) {
            $this->offDelay($id);
        }
    }

    public function getTimerCount(): int
    {
        return \count($this->core->timers);
    }

    public function onReadable(mixed $stream, callable $func): void
    {
        $this->core->addListener((int) $stream, $stream, false, $func);
    }

    public function offReadable(mixed $stream): bool
    {
        return $this->core->removeListener((int) $stream, false);
    }

    public function onWritable(mixed $stream, callable $func): void
    {
        $this->core->addListener((int) $stream, $stream, true, $func);
    }

    public function offWritable(mixed $stream): bool
    {
        // Workerman asks this of every connection that it closes.
        return isset($this->core->watches[$key = (int) $stream]->writer) && $this->core->removeListener($key, true);
    }

    /** Calls the callback while the stream has urgent data, or on Windows has failed to connect. */
    public function onExcept(mixed $stream, callable $func): void
    {
        $this->excepted[(int) $stream] = [$stream, $func];
    }

    public function offExcept(mixed $stream): bool
    {
        $entry = $this->excepted[(int) $stream] ?? null;
        unset($this->excepted[(int) $stream]);

        return $entry !== null;
    }

    public function onSignal(int $signal, callable $func): void
    {
        $old = $this->signalCallbacks[$signal] ?? null;
        $this->signalCallbacks[$signal] = $func;
        try {
            $this->core->signals->watch($signal, $this->runSignal(...));
        } catch (\ValueError | \PollException $refusal) {
            unset($this->signalCallbacks[$signal]);
            throw $refusal;
        }
    }

    /** The signal is ignored from now on. Without pcntl it stays caught, and has no callback. */
    public function offSignal(int $signal): bool
    {
        $callback = $this->signalCallbacks[$signal] ?? null;
        if ($this->core->signals->hasPcntl) {
            $this->core->signals->unwatch($signal, ignore: true);
        }
        unset($this->signalCallbacks[$signal]);

        return $callback !== null;
    }

    /**
     * Calls the callback, with the handle, whenever the handle is ready. One that reports once is then removed.
     * As with a stream, a second callback for the same handle replaces the first.
     */
    public function onHandle(PollHandle|StreamPollHandle $handle, callable $callback): void
    {
        $this->core->addListener(-\spl_object_id($handle), $handle, false, $callback(...));
    }

    /** False if the handle had no callback. */
    public function offHandle(PollHandle|StreamPollHandle $handle): bool
    {
        return $this->core->removeListener(-\spl_object_id($handle), false);
    }

    /** The handler gets what the callback of a timer, signal or handle throws. Without one, that is printed. */
    public function setErrorHandler(callable $errorHandler): void
    {
        $this->errorHandler = $errorHandler(...);
    }

    /** Drops every callback, and ends the loop for good. */
    public function stop(): void
    {
        $this->stopped = true;
        $this->core->timeout = 0;
        $this->deleteAllTimer();
        foreach ($this->signalCallbacks as $signal => $_) {
            $this->offSignal($signal);
        }
        foreach (\array_keys($this->core->watches) as $key) {
            $this->core->drop($key);
        }
        $this->excepted = [];
    }

    protected function runTurns(): void
    {
        $core = $this->core;
        $signals = $core->signals;
        $hasPcntl = $signals->hasPcntl;
        $mayBeAsync = \function_exists('pcntl_async_signals');
        $timersFirst = $this->isVersion4 ? $this->runTimerChain(...) : null;
        while (true) {
            if ($hasPcntl && ($timersFirst || $this->signalCallbacks)) {
                $core->timeout = self::PCNTL_DELAY;
            } else {
                // A timeout has its cost, so there is none while no handler of the program's would run.
                $core->timeout = $mayBeAsync && \pcntl_async_signals() ? self::PCNTL_DELAY : -1;
            }
            if ($this->stopped) {
                return;
            }
            if ($this->excepted) {
                $core->timeout = self::EXCEPT_DELAY;
            }
            $this->waitAndDispatch($timersFirst);
            if ($this->excepted) {
                $this->runExcepted();
            }
            if ($core->timers && !$timersFirst && $core->queue->getDueTimers()) {
                $this->runTimerChain();
            }
            if ($hasPcntl && ($timersFirst || $this->signalCallbacks)) {
                \pcntl_signal_dispatch();
            }
            if ($signals->caught) {
                $signals->deliverCaught();
            }
        }
    }

    protected function getSignalCallbacks(): array
    {
        return \array_map(static fn (mixed $callback): array => [$callback], $this->signalCallbacks);
    }

    protected function unpackTimer(mixed $timer): array
    {
        /** @var array{callable, array<mixed>, ?float} */
        return $timer;
    }

    protected function fail(\Throwable $thrown): void
    {
        if ($this->errorHandler === null) {
            echo (string) $thrown;
        } else {
            ($this->errorHandler)($thrown);
        }
    }

    protected function reportLoss(int $key, Watch $watch): void
    {
        $stream = $watch->subject;
        if (!\is_resource($stream)) {
            $this->core->drop($key);
        } elseif (!\is_resource($watch->inner ?? $stream)) {
            // A user wrapper, which may yet get another stream.
            unset($this->core->lost[$key]);
        } else {
            // This has no counterpart in Select, and must not pass unseen.
            $this->core->drop($key);
            $error = new \Error('The system refused to watch ' . Describe::subject($stream) . '.');
            $this->fail($error);
        }
    }

    /** Runs timers until none is due, but a periodic one only once. */
    private function runTimerChain(): void
    {
        for ([$length, $done] = [0, []]; $length < self::LONGEST_TIMER_CHAIN; ++$length) {
            $due = [];
            foreach ($this->core->queue->getDueTimers() as $id) {
                $done[$id] ??= $due[] = $id;
            }
            if (!$due) {
                return;
            }
            $this->runTimers($due, fromBatch: false);
        }
    }

    private function runExcepted(): void
    {
        $this->excepted = \array_filter($this->excepted, static fn (array $entry): bool => \is_resource($entry[0]));
        /** @var list<resource> $streams */
        [$read, $write, $streams] = [null, null, \array_column($this->excepted, 0)];
        if ($streams && @\stream_select($read, $write, $streams, 0, 0)) {
            foreach ($streams as $stream) {
                if ($callback = $this->excepted[(int) $stream][1] ?? null) {
                    $callback($stream);
                }
            }
        }
    }

    private function runSignal(int $signal): void
    {
        try {
            if ($callback = $this->signalCallbacks[$signal] ?? null) {
                $callback($signal);
            }
        } catch (\Throwable $thrown) {
            $this->isVersion4 ? throw $thrown : $this->fail($thrown);
        }
    }
}
