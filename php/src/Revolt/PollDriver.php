<?php

declare(strict_types=1);

namespace Poll\Revolt;

use Closure;
use Fiber;
use Poll\Internal\Core;
use Poll\Internal\Extension;
use Poll\Revolt\Internal\Agenda;
use Poll\Revolt\Internal\Callback;
use Poll\Revolt\Internal\Dump;
use Poll\Revolt\Internal\MainSuspension;
use Poll\Revolt\Internal\Scheduler;
use Poll\Revolt\Internal\Ticker;
use PollBackend;
use PollHandle;
use PollLoopQueue;
use Revolt\EventLoop\CallbackType;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\Suspension;
use StreamPollHandle;
use WeakReference;

/**
 * Revolt's event loop on the poll extension.
 *
 * These methods note what the program wants in the Agenda. Core's comment says why they are written as they are.
 */
final class PollDriver implements Driver
{
    private readonly Agenda $agenda;
    private readonly Scheduler $scheduler;
    private readonly PollLoopQueue $queue;

    /** @var ?WeakReference<MainSuspension> */
    private ?WeakReference $main = null;

    /** @var int */
    private $lastId = 0;

    /** @throws \RuntimeException if the extension is missing or too old */
    public function __construct(?PollBackend $backend = null)
    {
        $this->agenda = new Agenda(new Core($backend));
        $this->queue = $this->agenda->core->queue;
        $this->scheduler = new Scheduler($this->agenda, new Ticker($this->agenda));
        // Later there may be no descriptor left to load it with.
        \class_exists(Callback::class);
    }

    public function __destruct()
    {
        // It has none if it was not constructed, as in a refused unserialize().
        isset($this->scheduler) && $this->scheduler->dismiss();
    }

    public static function isSupported(): bool
    {
        return Extension::isSupported();
    }

    public function run(): void
    {
        if ($this->scheduler->isWorking()) {
            throw new \Error('The event loop is already running');
        }
        if (Fiber::getCurrent() !== null) {
            throw new \Error(\sprintf("Can't call %s() within a fiber (i.e., outside of {main})", __METHOD__));
        }
        if ($outcome = $this->scheduler->run()) {
            $this->agenda->core->context->endTurn();
            $outcome();
        }
    }

    public function stop(): void
    {
        $this->agenda->stopping = true;
        $this->agenda->core->timeout = 0;
    }

    public function isRunning(): bool
    {
        return $this->scheduler->isRunning();
    }

    public function getSuspension(): Suspension
    {
        $fiber = Fiber::getCurrent();
        if ($fiber === null) {
            $suspension = $this->main?->get();
            if ($suspension === null || $suspension->isDead) {
                $this->main = WeakReference::create($suspension = new MainSuspension($this->agenda, $this->scheduler));
            }

            return $suspension;
        }

        return ($this->scheduler->suspensions[$fiber] ?? null)?->get() ?? $this->scheduler->addSuspension($fiber);
    }

    public function queue(Closure $closure, mixed ...$args): void
    {
        $agenda = $this->agenda;
        $agenda->microtasks[$agenda->tail++] = [$closure, $args];
        $agenda->core->timeout = 0;
    }

    public function defer(Closure $closure): string
    {
        return $this->add(Callback::DEFER, $closure, null, 0);
    }

    public function delay(float $delay, Closure $closure): string
    {
        if ($delay < 0) {
            throw new \Error('Delay must be greater than or equal to zero');
        }
        // As add() does, whose call would cost 1% of a request that has a timeout.
        $callback = new Callback();
        $callback->key = $number = ++$this->lastId;
        $callback->id = "c$number";
        $callback->kind = Callback::DELAY;
        $callback->closure = $closure;
        $callback->subject = $delay;
        $this->agenda->enable($callback);

        return $callback->id;
    }

    public function repeat(float $interval, Closure $closure): string
    {
        $interval < 0 && throw new \Error('Interval must be greater than or equal to zero');

        return $this->add(Callback::REPEAT, $closure, $interval, ++$this->lastId);
    }

    public function onReadable(mixed $stream, Closure $closure): string
    {
        $key = \is_resource($stream) ? (int) $stream : self::keyOf($stream);

        return $this->add(Callback::READABLE, $closure, $stream, $key);
    }

    public function onWritable(mixed $stream, Closure $closure): string
    {
        $key = \is_resource($stream) ? (int) $stream : self::keyOf($stream);

        return $this->add(Callback::WRITABLE, $closure, $stream, $key);
    }

    public function onSignal(int $signal, Closure $closure): string
    {
        return $this->add(Callback::SIGNAL, $closure, $signal, "signal $signal");
    }

    /**
     * Runs a callback whenever one of the extension's handles is ready. The handle is watched from this call on.
     * If it reports only once, as a process or a single timer does, the callback is cancelled just before it runs.
     *
     * @param Closure(string, PollHandle|StreamPollHandle): void $closure
     * @return string an identifier like any other, whose type is CallbackType::Readable
     * @throws \PollException if the handle cannot be watched
     */
    public function onHandle(PollHandle|StreamPollHandle $handle, Closure $closure): string
    {
        $id = $this->add(Callback::HANDLE, $closure, $handle, $key = -\spl_object_id($handle));
        try {
            $this->agenda->update($key);
        } catch (\Throwable $refusal) {
            $this->cancel($id);
            throw $refusal;
        }

        return $id;
    }

    public function enable(string $callbackId): string
    {
        $agenda = $this->agenda;
        $callback = $agenda->callbacks[$callbackId] ?? throw InvalidCallbackError::invalidIdentifier($callbackId);
        // AMPHP disables and enables a reader for every read.
        if ($callback->enabled === false && $callback->armed) {
            $callback->enabled = true;
            $agenda->holding += $callback->referenced;
            $this->queue->setPlace($callback->key, $callback->order = ++$agenda->serial);
        } else {
            $agenda->enable($callback);
            // A handle is watched from this call on, so enabling starts a TimerHandle anew.
            $callback->kind === Callback::HANDLE && $agenda->update($callback->key);
        }

        return $callbackId;
    }

    public function disable(string $callbackId): string
    {
        $agenda = $this->agenda;
        if (($callback = $agenda->callbacks[$callbackId] ?? null) && $callback->armed && $callback->enabled === true) {
            $callback->enabled = false;
            if (($agenda->holding -= $callback->referenced) == 0) {
                $agenda->noteEmpty();
            }
        } elseif ($callback && $callback->enabled) {
            $agenda->withdraw($callback, false);
        }

        return $callbackId;
    }

    public function cancel(string $callbackId): void
    {
        if ($callback = $this->agenda->callbacks[$callbackId] ?? null) {
            $this->agenda->withdraw($callback, null);
        }
    }

    public function reference(string $callbackId): string
    {
        $callback = $this->find($callbackId);
        $this->agenda->holding += (int) $callback->enabled & (1 - $callback->referenced);
        $callback->referenced = 1;

        return $callbackId;
    }

    public function unreference(string $callbackId): string
    {
        $agenda = $this->agenda;
        if ($callback = $agenda->callbacks[$callbackId] ?? null) {
            $agenda->holding -= (int) $callback->enabled & $callback->referenced;
            $callback->referenced = 0;
            if ($agenda->holding == 0) {
                $agenda->noteEmpty();
            }
        }

        return $callbackId;
    }

    public function setErrorHandler(?Closure $errorHandler): void
    {
        $this->agenda->errorHandler = $errorHandler;
    }

    public function getErrorHandler(): ?Closure
    {
        return $this->agenda->errorHandler;
    }

    /** The context is not shared: a watcher that the driver did not add would confuse it. See onHandle(). */
    public function getHandle(): mixed
    {
        return null;
    }

    public function getIdentifiers(): array
    {
        return \array_keys($this->agenda->callbacks);
    }

    public function getType(string $callbackId): CallbackType
    {
        return Dump::type($this->find($callbackId));
    }

    public function isEnabled(string $callbackId): bool
    {
        return $this->find($callbackId)->enabled === true;
    }

    public function isReferenced(string $callbackId): bool
    {
        return $this->find($callbackId)->referenced === 1;
    }

    /**
     * A context's statistics, which count from the first call, and how much the callbacks wait for, enabled or not.
     *
     * @return array{waits: int, events: int, idleSeconds: float, busySeconds: float, longestBusySeconds: float,
     *     streams: int, timers: int, signals: int, handles: int, descriptorLimit: ?int}
     */
    public function getStatistics(): array
    {
        [$keys, $timers, $signals] = [[], 0, []];
        foreach ($this->agenda->callbacks as $callback) {
            match ($callback->kind) {
                Callback::DELAY, Callback::REPEAT => ++$timers,
                Callback::SIGNAL => $signals[(int) $callback->subject] = true,
                default => $keys[(int) $callback->key] = true,
            };
        }
        unset($keys[0]);

        return $this->agenda->core->getStatistics($keys, $timers, $signals);
    }

    /** @return array<string, array<string, mixed>> by callback identifier */
    public function __debugInfo(): array
    {
        return Dump::callbacks($this->agenda);
    }

    public function __serialize(): never
    {
        throw new \Error(self::class . ' does not support serialization');
    }

    /** @param array<mixed> $data */
    public function __unserialize(array $data): never
    {
        throw new \Error(self::class . ' does not support deserialization');
    }

    private function add(int $kind, Closure $closure, mixed $subject, mixed $key): string
    {
        $number = ++$this->lastId;
        $callback = new Callback();
        // Not a number, which would turn into an integer as an array's key.
        $callback->id = $id = "c$number";
        $callback->kind = $kind;
        $callback->key = $key;
        $callback->closure = $closure;
        $callback->subject = $subject;
        $this->agenda->enable($callback);

        return $id;
    }

    /** What is no stream is refused at the next tick, as on the stock driver. */
    private static function keyOf(mixed $stream): int|string
    {
        return \gettype($stream) === 'resource (closed)' ? (int) $stream : 'no stream';
    }

    private function find(string $id): Callback
    {
        return $this->agenda->callbacks[$id] ?? throw InvalidCallbackError::invalidIdentifier($id);
    }
}
