<?php

declare(strict_types=1);

namespace Poll\React;

use Closure;
use Poll\AutoInstall\DefaultLoop;
use Poll\Internal\Describe;
use Poll\Internal\Interrupts;
use Poll\Internal\ListenerLoop;
use Poll\Internal\StreamListeners;
use PollBackend;
use PollException;
use PollHandle;
use React\EventLoop\Loop;
use React\EventLoop\LoopInterface;
use React\EventLoop\Timer\Timer;
use React\EventLoop\TimerInterface;
use SplQueue;
use StreamPollHandle;

/**
 * ReactPHP's event loop on the poll extension.
 *
 * @extends ListenerLoop<TimerInterface>
 */
final class PollLoop extends ListenerLoop implements LoopInterface
{
    private const FATAL_ERRORS = \E_ERROR | \E_PARSE | \E_CORE_ERROR | \E_COMPILE_ERROR | \E_USER_ERROR
        | \E_RECOVERABLE_ERROR;

    private static ?self $installed = null;

    /** @var SplQueue<callable> */
    private readonly SplQueue $ticks;

    /** Spares each turn of the loop the call to ask the queue. */
    private int $tickCount = 0;

    /** Null until the first run() or stop(). */
    private ?bool $running = null;

    private bool $hasRun = false;

    /** @var array<int, array<int, callable>> by signal number */
    private array $signalListeners = [];

    private ?Closure $errorHandler = null;

    /** @throws \RuntimeException if the extension is missing or too old */
    public function __construct(?PollBackend $backend = null)
    {
        parent::__construct($backend);
        $this->ticks = new SplQueue();
        // Programs that call pcntl_signal() themselves count on StreamSelectLoop doing this.
        if (\function_exists('pcntl_async_signals')) {
            \pcntl_async_signals(true);
        }
    }

    /** @return array<string, mixed> what keeps the loop running, and where each callback is written */
    public function __debugInfo(): array
    {
        $describeAll = static fn (array $callbacks): array => \array_map(Describe::callback(...), [...$callbacks]);

        return $this->describe(static fn (TimerInterface $timer): mixed => $timer->getCallback()) + [
            'signals' => \array_map($describeAll, $this->signalListeners),
            'ticks' => $describeAll([...clone $this->ticks]),
        ];
    }

    /**
     * Makes a PollLoop the global loop: the one that was chosen automatically, if there is one. Like ReactPHP's default
     * loop, it runs at the end of the script, unless it was run or stopped before, or the script died of an error.
     */
    public static function install(): self
    {
        if (self::$installed === null) {
            $chosen = DefaultLoop::release();
            $loop = self::$installed = $chosen instanceof self ? $chosen : new self();
            \register_shutdown_function(static function () use ($loop): void {
                if ($loop->running === null && !((\error_get_last()['type'] ?? 0) & self::FATAL_ERRORS)) {
                    $loop->run();
                }
            });
        }
        Loop::set(self::$installed);

        return self::$installed;
    }

    public function addReadStream(mixed $stream, mixed $listener): void
    {
        if (!isset($this->streams->all[(int) $stream]->read)) {
            $this->streams->add($stream, \POLL_EVENT_READ, $listener);
            \is_resource($stream) || $this->postponeLoss($stream);
        }
    }

    /**
     * A stream that is being read gains and loses a write listener for each reply. So that case is spared the calls
     * to hold interrupts: if one came, the change is made again.
     */
    public function addWriteStream(mixed $stream, mixed $listener): void
    {
        $streams = $this->streams;
        $changes = ++$streams->changes;
        if ($listeners = $streams->all[$id = (int) $stream] ?? null) {
            if ($listeners->write !== null) {
                return;
            }
            try {
                ($streams->watchers[$id] ?? null)?->modifyEvents(\POLL_EVENT_READ | \POLL_EVENT_WRITE);
                $listeners->write = $listener;
                if ($changes === $streams->changes) {
                    return;
                }
            } catch (PollException) {
                // Streams tells a closed stream from a refusal.
            }
        }
        $streams->add($stream, \POLL_EVENT_WRITE, $listener);
        \is_resource($stream) || $this->postponeLoss($stream);
    }

    public function removeReadStream(mixed $stream): void
    {
        $this->streams->remove($stream, \POLL_EVENT_READ);
    }

    public function removeWriteStream(mixed $stream): void
    {
        $streams = $this->streams;
        $changes = ++$streams->changes;
        if (!$listeners = $streams->all[$id = (int) $stream] ?? null) {
            return;
        }
        if ($listeners->read !== null) {
            try {
                ($streams->watchers[$id] ?? null)?->modifyEvents(\POLL_EVENT_READ);
                $listeners->write = null;
                if ($changes === $streams->changes) {
                    return;
                }
            } catch (PollException) {
                // As in addWriteStream().
            }
        }
        $streams->remove($stream, \POLL_EVENT_WRITE);
    }

    public function addTimer(mixed $interval, mixed $callback): TimerInterface
    {
        $timer = new Timer($interval, $callback, false);
        $this->timers->add(\spl_object_id($timer), (float) $interval, $timer, false);

        return $timer;
    }

    public function addPeriodicTimer(mixed $interval, mixed $callback): TimerInterface
    {
        $timer = new Timer($interval, $callback, true);
        $this->timers->add(\spl_object_id($timer), (float) $interval, $timer, true);

        return $timer;
    }

    public function cancelTimer(TimerInterface $timer): void
    {
        $this->timers->cancel(\spl_object_id($timer));
    }

    public function futureTick(mixed $listener): void
    {
        $this->ticks->enqueue($listener);
        ++$this->tickCount;
    }

    public function addSignal(mixed $signal, mixed $listener): void
    {
        $held = Interrupts::hold();
        try {
            $this->signals->watch($signal = (int) $signal);
            if ($this->findSignalListener($signal, $listener) === null) {
                $this->signalListeners[$signal][] = $listener;
            }
        } finally {
            $held && Interrupts::release();
        }
    }

    public function removeSignal(mixed $signal, mixed $listener): void
    {
        $held = Interrupts::hold();
        try {
            $position = $this->findSignalListener($signal = (int) $signal, $listener);
            if ($position !== null && \count($this->signalListeners[$signal]) > 1) {
                unset($this->signalListeners[$signal][$position]);
            } elseif ($position !== null) {
                unset($this->signalListeners[$signal]);
                $this->signals->unwatch($signal);
            }
        } finally {
            $held && Interrupts::release();
        }
    }

    /**
     * Calls the listener, with the handle, whenever the handle is ready. One that reports once is then removed.
     * As with a stream, a second listener for the same handle is ignored.
     */
    public function addHandle(PollHandle|StreamPollHandle $handle, callable $listener): void
    {
        if (!isset($this->handles[\spl_object_id($handle)])) {
            $this->watchHandle($handle, $listener(...));
        }
    }

    public function removeHandle(PollHandle|StreamPollHandle $handle): void
    {
        $this->unwatchHandle($handle);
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

    public function run(): void
    {
        $this->running = $this->hasRun = true;
        while ($this->running) {
            // Those that a tick adds wait for the next turn. A tick that runs the loop leaves none.
            for ($left = $this->tickCount; $left && $this->tickCount; --$left) {
                --$this->tickCount;
                $this->ticks->dequeue()();
            }
            if ($this->tickCount || !$this->running) {
                $this->turn(0);
            } elseif ($this->streams->all || !$this->isEmpty()) {
                $this->turn(-1);
            } else {
                return;
            }
        }
    }

    public function stop(): void
    {
        $this->running = false;
    }

    /**
     * Whether run() would have nothing to do.
     *
     * @internal
     */
    public function isEmpty(): bool
    {
        return !($this->timers->all || $this->streams->all || $this->signalListeners || $this->handles
            || $this->tickCount);
    }

    /**
     * Whether run() was ever called.
     *
     * @internal
     */
    public function hasRun(): bool
    {
        return $this->hasRun;
    }

    protected function runTimer(mixed $timer): void
    {
        $timer->getCallback()($timer);
    }

    protected function runSignal(int $signal): void
    {
        $process = \getmypid();
        foreach ($this->signalListeners[$signal] ?? [] as $listener) {
            // A listener may have forked.
            if ($process === \getmypid()) {
                // Called by PHP itself, a listener is free of this file's strict types, as on the stock loop.
                \array_map($listener, [$signal]);
            }
        }
    }

    protected function runHandle(PollHandle|StreamPollHandle $handle, Closure $listener): void
    {
        $listener($handle);
    }

    protected function reportLoss(StreamListeners $listeners): void
    {
        $error = new \Error(\sprintf(
            'Stream #%d was closed, or the system refused to watch it, while a callback waits on it (%s).'
            . ' Cancel the callbacks of a stream when you close it.',
            (int) $listeners->stream,
            Describe::callback($listeners->read ?? $listeners->write),
        ));
        $handler = $this->errorHandler ?? throw $error;
        $this->streams->drop($listeners);
        $handler($error);
    }

    /**
     * No wait reports a stream that was closed before it was added.
     *
     * @param closed-resource $stream
     */
    private function postponeLoss(mixed $stream): void
    {
        if ($listeners = $this->streams->all[(int) $stream] ?? null) {
            $this->postponed[\spl_object_id($listeners)] = $listeners;
        }
    }

    private function findSignalListener(int $signal, mixed $wanted): ?int
    {
        foreach ($this->signalListeners[$signal] ?? [] as $position => $listener) {
            // `$object->method(...)` makes a new closure each time, but an equal one.
            $areClosures = $listener instanceof Closure && $wanted instanceof Closure;
            if ($areClosures ? $listener == $wanted : $listener === $wanted) {
                return $position;
            }
        }

        return null;
    }
}
