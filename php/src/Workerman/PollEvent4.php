<?php

declare(strict_types=1);

namespace Poll\Workerman;

use Poll\Internal\Describe;
use Workerman\Events\EventInterface;
use Workerman\Worker;

/** Workerman 4's event loop on the poll extension. It keeps the habits of that version's Select. */
final class PollEvent4 extends WorkerLoop implements EventInterface
{
    protected bool $isVersion4 = true;

    /** @var array<int, mixed> by timer id. A one-shot stays until its callback has returned */
    private array $timerCallbacks = [];

    /** @return array<string, mixed> what the loop waits for, by the place where each callback is written */
    public function __debugInfo(): array
    {
        $timers = \array_map(static fn (mixed $callback): array => [$callback, null], $this->timerCallbacks);

        return \array_replace(parent::__debugInfo(), ['timers' => Describe::places(\array_values($timers))]);
    }

    /**
     * @param mixed $fd a stream, a signal's number or a timer's seconds
     * @param mixed $args for a timer's callback
     * @return int|true a timer's id
     */
    public function add(mixed $fd, mixed $flag, mixed $func, mixed $args = []): int|bool
    {
        if ($flag === self::EV_TIMER || $flag === self::EV_TIMER_ONCE) {
            return $this->addTimer((float) $fd, $flag === self::EV_TIMER, $func, (array) $args);
        }
        // Select looks a callback up only when it is due.
        $callback = \is_callable($func) ? $func : static fn (mixed $subject): mixed => self::call($func, [$subject]);
        match ($flag) {
            self::EV_READ => $this->onReadable($fd, $callback),
            self::EV_WRITE => $this->onWritable($fd, $callback),
            self::EV_EXCEPT => $this->onExcept($fd, $callback),
            self::EV_SIGNAL => $this->onSignal((int) $fd, $callback),
            default => null,
        };

        return true;
    }

    /** As on Select, the result says nothing: it is true for any stream or timer, and false for a signal. */
    public function del(mixed $fd, mixed $flag): bool
    {
        $result = match ($flag) {
            self::EV_READ => $this->offReadable($fd),
            self::EV_WRITE => $this->offWritable($fd),
            self::EV_EXCEPT => $this->offExcept($fd),
            self::EV_SIGNAL => $this->offSignal((int) $fd),
            self::EV_TIMER, self::EV_TIMER_ONCE => $this->offDelay((int) $fd),
            default => null,
        };

        return $result !== null && $flag !== self::EV_SIGNAL;
    }

    public function offDelay(int $timerId): bool
    {
        $existed = parent::offDelay($timerId);
        unset($this->timerCallbacks[$timerId]);

        return $existed;
    }

    public function clearAllTimer(): void
    {
        foreach (\array_keys($this->timerCallbacks) as $id) {
            $this->offDelay($id);
        }
    }

    public function getTimerCount(): int
    {
        return \count($this->timerCallbacks);
    }

    public function loop(): void
    {
        $this->core->signals->hasPcntl && \pcntl_signal_dispatch();
        $this->run();
    }

    /** Does nothing, as on Select: the worker calls it just before it exits. */
    public function destroy(): void
    {
    }

    protected function fail(\Throwable $thrown): void
    {
        Worker::stopAll(250, $thrown);
    }

    /** @param array<mixed> $arguments */
    private function addTimer(float $seconds, bool $isPeriodic, mixed $callback, array $arguments): int
    {
        $id = 0;
        $run = function () use (&$id, $isPeriodic, $callback, $arguments): void {
            try {
                self::call($callback, $arguments);
            } finally {
                $isPeriodic || $this->offDelay($id);
            }
        };
        $id = $isPeriodic ? $this->repeat($seconds, $run) : $this->delay($seconds, $run);
        $this->timerCallbacks[$id] = $callback;

        return $id;
    }

    /**
     * Has PHP itself make the call, which frees the arguments of this file's strict types. Version 4 has none.
     *
     * @param array<mixed> $arguments
     */
    private static function call(mixed $callback, array $arguments): mixed
    {
        return \call_user_func_array(...)($callback, $arguments);
    }
}
