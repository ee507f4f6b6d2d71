<?php

declare(strict_types=1);

namespace Poll\Revolt;

use Closure;
use Fiber;
use Poll\Internal\Extension;
use Poll\Revolt\Internal\Agenda;
use Poll\Revolt\Internal\Callback;
use Poll\Revolt\Internal\Dump;
use Poll\Revolt\Internal\MainSuspension;
use Poll\Revolt\Internal\Scheduler;
use Poll\Revolt\Internal\Ticker;
use PollBackend;
use PollContext;
use PollHandle;
use Revolt\EventLoop\CallbackType;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\InvalidCallbackError;
use Revolt\EventLoop\Suspension;
use StreamPollHandle;
use WeakReference;

/**
 * Revolt's event loop on the poll extension.
 *
 * These methods note what the program wants in the Agenda, whose comment says why they are written as they are.
 */
final class PollDriver implements Driver
{
    private readonly PollContext $context;
    private readonly Agenda $agenda;
    private readonly Ticker $ticker;
    private readonly Scheduler $scheduler;

    /** @var ?WeakReference<MainSuspension> */
    private ?WeakReference $main = null;

    /** @var int */
    private $lastId = 0;

    /** @throws \RuntimeException if the extension is missing or too old */
    public function __construct(?PollBackend $backend = null)
    {
        $this->context = Extension::createContext($backend);
        $this->agenda = new Agenda();
        $this->ticker = new Ticker($this->agenda, $this->context);
        $this->scheduler = new Scheduler($this->agenda, $this->ticker);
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
            $outcome();
        }
    }

    public function stop(): void
    {
        $this->agenda->stopping = true;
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
    }

    public function defer(Closure $closure): string
    {
        return $this->add(Callback::DEFER, $closure, null);
    }

    public function delay(float $delay, Closure $closure): string
    {
        return $this->add(Callback::DELAY, $closure, $delay > 0 ? $delay * 1e9 : self::noTime('Delay', $delay));
    }

    public function repeat(float $interval, Closure $closure): string
    {
        $nanoseconds = $interval > 0 ? $interval * 1e9 : self::noTime('Interval', $interval);

        return $this->add(Callback::REPEAT, $closure, $nanoseconds);
    }

    public function onReadable(mixed $stream, Closure $closure): string
    {
        return $this->add(Callback::READABLE, $closure, $stream);
    }

    public function onWritable(mixed $stream, Closure $closure): string
    {
        return $this->add(Callback::WRITABLE, $closure, $stream);
    }

    public function onSignal(int $signal, Closure $closure): string
    {
        return $this->add(Callback::SIGNAL, $closure, $signal);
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
        $id = $this->add(Callback::HANDLE, $closure, $handle);
        try {
            $this->ticker->sources->update([$this->find($id)]);
            if ($refusal = $this->ticker->sources->refusals[$id][1] ?? null) {
                throw $refusal;
            }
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
        if ($callback->enabled === false) {
            $callback->enabled = true;
            $callback->enabledIn = $agenda->tick;
            $agenda->holding += $callback->referenced;
            if (!$callback->armed) {
                $this->ticker->activate($callback);
            }
        }

        return $callbackId;
    }

    public function disable(string $callbackId): string
    {
        $agenda = $this->agenda;
        $callback = $agenda->callbacks[$callbackId] ?? null;
        if ($callback?->enabled === true) {
            /** @var Callback $callback */
            $callback->enabled = false;
            $agenda->holding -= $callback->referenced;
            if (!$callback->armed) {
                $this->ticker->deactivate($callback);
            }
        }

        return $callbackId;
    }

    public function cancel(string $callbackId): void
    {
        if ($callback = $this->agenda->callbacks[$callbackId] ?? null) {
            $this->ticker->cancel($callback);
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
     * As PollContext::getStatistics(): they count from the first call.
     *
     * @return array{waits: int, events: int, idleSeconds: float, busySeconds: float, longestBusySeconds: float}
     */
    public function getStatistics(): array
    {
        return $this->context->getStatistics();
    }

    /** @return array<string, array<string, mixed>> by callback identifier */
    public function __debugInfo(): array
    {
        return \array_map(Dump::callback(...), $this->agenda->callbacks);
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

    private function add(int $kind, Closure $closure, mixed $subject): string
    {
        $agenda = $this->agenda;
        $number = ++$this->lastId;
        $callback = new Callback();
        // Not a number, which would turn into an integer as an array's key.
        $callback->id = $id = "c$number";
        $callback->kind = $kind;
        $callback->closure = $closure;
        $callback->subject = $subject;
        $callback->enabledIn = $agenda->tick;
        $agenda->callbacks[$id] = $callback;
        ++$agenda->holding;
        if ($kind >= Callback::DELAY) {
            $this->ticker->timers->start($callback);
        } elseif ($kind !== Callback::HANDLE) {
            $this->ticker->activate($callback);
        }

        return $id;
    }

    private function find(string $id): Callback
    {
        return $this->agenda->callbacks[$id] ?? throw InvalidCallbackError::invalidIdentifier($id);
    }

    /** Zero and NAN mean the next tick. */
    private static function noTime(string $name, float $seconds): float
    {
        return $seconds < 0 ? throw new \Error("$name must be greater than or equal to zero") : 0.0;
    }
}
