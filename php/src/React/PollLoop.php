<?php

declare(strict_types=1);

namespace Poll\React;

use Closure;
use Poll\AutoInstall\DefaultLoop;
use Poll\Internal\Describe;
use Poll\Internal\ListenerLoop;
use Poll\Internal\Watch;
use PollBackend;
use PollException;
use PollHandle;
use React\EventLoop\Loop;
use React\EventLoop\LoopInterface;
use React\EventLoop\Timer\Timer;
use React\EventLoop\TimerInterface;
use StreamPollHandle;

/** ReactPHP's event loop on the poll extension. As on StreamSelectLoop, a turn runs ticks, timers and then streams. */
final class PollLoop extends ListenerLoop implements LoopInterface
{
    /** ReactPHP's shortest interval. That means the next turn, though ours may come sooner. */
    private const NO_TIME = 1e-6;

    /** @var array<int, callable> a queue */
    private array $ticks = [];

    private int $firstTick = 0;
    private int $nextTick = 0;
    private bool $running = false;
    private bool $hasRun = false;
    private ?Closure $errorHandler = null;

    /** @throws \RuntimeException if the extension is missing or too old */
    public function __construct(?PollBackend $backend = null)
    {
        parent::__construct($backend);
        if ($this->core->signals->hasPcntl && \function_exists('pcntl_async_signals')) {
            \pcntl_async_signals(true);
        }
    }

    /** @return array<string, mixed> what keeps the loop running, by the place where each callback is written */
    public function __debugInfo(): array
    {
        $ticks = \array_map(static fn (mixed $tick): array => [$tick, null], \array_values($this->ticks));

        return parent::__debugInfo() + ['ticks' => Describe::places($ticks)];
    }

    /**
     * Makes a PollLoop the global loop: the one that was chosen automatically, if there is one. Like ReactPHP's default
     * loop, it runs at the end of the script, unless it has run, Loop::stop() was called or the script has died.
     */
    public static function install(): self
    {
        Loop::set($loop = DefaultLoop::get());

        return $loop;
    }

    public function addReadStream(mixed $stream, mixed $listener): void
    {
        if (!isset($this->core->watches[$key = (int) $stream]->reader)) {
            $this->core->addListener($key, $stream, false, $listener);
        }
    }

    /** A stream that is being read gains and loses a write listener for each reply, so that case has a short cut. */
    public function addWriteStream(mixed $stream, mixed $listener): void
    {
        $core = $this->core;
        if (($watch = $core->watches[$key = (int) $stream] ?? null) && $watch->reader !== null && !$watch->writer) {
            try {
                $watch->writer = $listener;
                $serial = ++$core->serial;
                $watch->watcher?->modifyEvents(\POLL_EVENT_READ | \POLL_EVENT_WRITE);
                $core->queue->setPlace(-$key, $serial);

                return;
            } catch (PollException) {
                // The core tells a closed stream from a refusal.
                $watch->writer = null;
            }
        }
        if (!isset($core->watches[$key]->writer)) {
            $core->addListener($key, $stream, true, $listener);
        }
    }

    public function removeReadStream(mixed $stream): void
    {
        $this->core->removeListener((int) $stream, false);
    }

    public function removeWriteStream(mixed $stream): void
    {
        $core = $this->core;
        if (($watch = $core->watches[$key = (int) $stream] ?? null) && $watch->reader !== null) {
            try {
                // It lives to the end of the call, since its destructor may use the loop.
                $old = $watch->writer;
                $watch->writer = null;
                ++$core->serial;
                $watch->watcher?->modifyEvents(\POLL_EVENT_READ);
            } catch (PollException) {
                // The stream is closed.
            }
        } elseif ($watch !== null) {
            $core->removeListener($key, true);
        }
    }

    public function addTimer(mixed $interval, mixed $callback): TimerInterface
    {
        return $this->start($interval, $callback, false);
    }

    public function addPeriodicTimer(mixed $interval, mixed $callback): TimerInterface
    {
        return $this->start($interval, $callback, true);
    }

    public function cancelTimer(TimerInterface $timer): void
    {
        $core = $this->core;
        unset($core->timers[$id = \spl_object_id($timer)]);
        $core->timeout = 0;
        $core->queue->cancelTimer($id);
    }

    public function futureTick(mixed $listener): void
    {
        $this->ticks[$this->nextTick++] = $listener;
        $this->core->timeout = 0;
    }

    public function addSignal(mixed $signal, mixed $listener): void
    {
        $signals = $this->core->signals;
        if ($this->findSignalListener($signal = (int) $signal, $listener) !== null) {
            return;
        }
        if (isset($signals->listeners[$signal])) {
            $signals->listeners[$signal][] = $listener;
        } else {
            $signals->watch($signal, $listener);
        }
    }

    public function removeSignal(mixed $signal, mixed $listener): void
    {
        $signals = $this->core->signals;
        if (($position = $this->findSignalListener($signal = (int) $signal, $listener)) === null) {
            return;
        }
        if (\count($signals->listeners[$signal] ?? []) > 1) {
            unset($signals->listeners[$signal][$position]);
        } else {
            $this->core->timeout = 0;
            $signals->unwatch($signal);
        }
    }

    /**
     * Calls the listener, with the handle, whenever the handle is ready. One that reports once is then removed.
     * As with a stream, a second listener for the same handle is ignored.
     */
    public function addHandle(PollHandle|StreamPollHandle $handle, callable $listener): void
    {
        if (!isset($this->core->watches[$key = -\spl_object_id($handle)])) {
            $this->core->addListener($key, $handle, false, $listener(...));
        }
    }

    public function removeHandle(PollHandle|StreamPollHandle $handle): void
    {
        $this->core->removeListener(-\spl_object_id($handle), false);
    }

    /**
     * The handler gets the Error for a stream that was closed while it had a listener. That stream's listeners are
     * dropped, and the loop goes on. What a listener throws does not go to it.
     *
     * @param ?Closure(\Error): mixed $handler with null, run() throws the Error
     */
    public function setErrorHandler(?Closure $handler): void
    {
        $this->errorHandler = $handler;
    }

    public function stop(): void
    {
        $this->running = false;
        $this->core->timeout = 0;
    }

    /** @internal whether run() would have nothing to do */
    public function isEmpty(): bool
    {
        return !($this->core->watches || $this->core->timers || $this->core->signals->listeners || $this->ticks);
    }

    /** @internal whether run() was ever called */
    public function hasRun(): bool
    {
        return $this->hasRun;
    }

    protected function runTurns(): void
    {
        $core = $this->core;
        $signals = $core->signals;
        $isPolled = $signals->hasPcntl && !\function_exists('pcntl_async_signals');
        $dispatch = $isPolled ? static fn (): bool => \pcntl_signal_dispatch() : null;
        $this->running = $this->hasRun = true;
        while ($this->running) {
            if ($this->ticks) {
                $this->runTicks();
            }
            if ($core->timers && $due = $core->queue->getDueTimers()) {
                $this->runTimers($due, fromBatch: true);
            }
            $core->timeout = -1;
            if ($this->ticks || !$this->running) {
                $core->timeout = 0;
            } elseif (!$core->watches && $this->isEmpty()) {
                return;
            }
            $this->waitAndDispatch($dispatch);
            if ($signals->caught) {
                // A program that has turned asynchronous handlers off dispatches when it sees fit.
                $isOurs = !$signals->hasPcntl || (($isPolled || \pcntl_async_signals()) && \pcntl_signal_dispatch());
                $isOurs ? $signals->deliverCaught() : $signals->caught = [];
            }
        }
    }

    protected function getSignalCallbacks(): array
    {
        return $this->core->signals->listeners;
    }

    protected function unpackTimer(mixed $timer): array
    {
        /** @var TimerInterface $timer */
        $interval = $timer->getInterval();
        $period = $interval > self::NO_TIME ? $interval : 0.0;

        return [$timer->getCallback(), [$timer], $timer->isPeriodic() ? $period : null];
    }

    protected function fail(\Throwable $thrown): void
    {
        throw $thrown;
    }

    protected function reportLoss(int $key, Watch $watch): void
    {
        $listener = $watch->reader ?? $watch->writer;
        $error = new \Error(
            "Stream #$key was closed, or the system refused to watch it, while a callback waits on it ("
            . Describe::callback($listener) . '). Cancel the callbacks of a stream when you close it.',
        );
        $handler = $this->errorHandler ?? throw $error;
        $this->core->drop($key);
        $handler($error);
    }

    private function start(mixed $interval, mixed $callback, bool $isPeriodic): Timer
    {
        $core = $this->core;
        $timer = new Timer($interval, $callback, $isPeriodic);
        $seconds = (float) $interval > self::NO_TIME ? (float) $interval : 0.0;
        $core->timers[$id = \spl_object_id($timer)] = $timer;
        $core->queue->startTimer($id, $seconds);

        return $timer;
    }

    /** Those that a tick adds wait for the next turn. A tick that runs the loop leaves none. */
    private function runTicks(): void
    {
        for ($end = $this->nextTick; $this->firstTick < $end; $tick = null) {
            // The loop's own condition is followed by a jump, so it begins no step.
            if ($this->firstTick < $end) {
                $tick = $this->ticks[$this->firstTick];
                unset($this->ticks[$this->firstTick++]);
                $tick();
            }
        }
    }

    private function findSignalListener(int $signal, mixed $wanted): ?int
    {
        foreach ($this->core->signals->listeners[$signal] ?? [] as $position => $listener) {
            // `$object->method(...)` makes a new closure each time, but an equal one.
            $areClosures = $listener instanceof Closure && $wanted instanceof Closure;
            if ($areClosures ? $listener == $wanted : $listener === $wanted) {
                return $position;
            }
        }

        return null;
    }
}
