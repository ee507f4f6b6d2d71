<?php

namespace Poll\Tests\Revolt;

use Revolt\EventLoop\Driver;
use Revolt\EventLoop\FiberLocal;

/**
 * A seeded program of microtasks, deferred callbacks, timers, suspensions, garbage and errors, which logs all that it
 * can see. It has one stream and only timers that are due at once or never, so a tick has only one possible order.
 */
final class RandomProgram
{
    private array $log = [];
    private array $ids = [];
    private array $suspended = [];
    private int $stepsLeft = 150;
    private int $names = 0;
    private FiberLocal $local;
    private ?\WeakReference $garbage = null;
    private $stream;
    private $peer;

    public function __construct(private Driver $driver)
    {
        $this->local = new FiberLocal(fn () => 'unset');
        [$this->stream, $this->peer] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        stream_set_blocking($this->stream, false);
        fwrite($this->peer, 'x');
    }

    public function play(int $seed): array
    {
        mt_srand($seed);
        // Or the collector may start by itself, at another moment on each driver.
        gc_collect_cycles();
        while ($this->stepsLeft > 0) {
            $this->act();
            $this->attempt(mt_rand(0, 2) ? $this->driver->run(...) : $this->suspend(...));
            $this->log[] = ['running', $this->driver->isRunning(), count($this->driver->getIdentifiers())];
        }

        return $this->log;
    }

    private function act(): void
    {
        for ($count = mt_rand(1, 4); $count-- && $this->stepsLeft-- > 0;) {
            $this->attempt($this->step(...));
        }
        if ($this->stepsLeft <= 0) {
            array_map($this->driver->cancel(...), $this->ids);
        }
    }

    private function step()
    {
        $driver = $this->driver;
        $id = $this->ids ? $this->ids[max(0, count($this->ids) - mt_rand(1, 5))] : 'none';
        $this->log[] = $choice = mt_rand(0, 23);
        match ($choice) {
            0, 1 => $driver->queue($this->callback(), 'first', second: 2),
            2, 3 => $this->ids[] = $driver->defer($this->callback()),
            4 => $this->ids[] = $driver->delay(0, $this->callback()),
            5 => $this->ids[] = $driver->repeat(0, $this->callback()),
            6 => $driver->cancel($driver->unreference($driver->repeat(3600, $this->callback()))),
            7 => $this->replaceStreamCallback(),
            8, 9 => $driver->enable($id),
            10, 11 => $driver->disable($id),
            12 => $driver->cancel($id),
            13 => $driver->reference($id),
            14 => $driver->unreference($id),
            15 => $this->log[] = [$driver->getType($id), $driver->isEnabled($id), $driver->isReferenced($id)],
            16, 17 => array_shift($this->suspended)?->resume(++$this->names),
            18 => array_pop($this->suspended)?->throw(new \DomainException('thrown in')),
            19 => $driver->setErrorHandler(mt_rand(0, 2) ? $this->errorHandler(...) : null),
            20 => mt_rand(0, 1) ? $driver->stop() : $this->log[] = $driver->isRunning(),
            21 => \Fiber::getCurrent() && $driver->run(),
            22 => $this->drainForAWhile(),
            23 => $this->leaveGarbage(),
        };
    }

    private function replaceStreamCallback(): void
    {
        foreach ($this->driver->getIdentifiers() as $id) {
            $this->driver->getType($id)->name === 'Readable' && $this->driver->cancel($id);
        }
        $this->ids[] = $this->driver->onReadable($this->stream, $this->callback());
    }

    private function drainForAWhile(): void
    {
        $this->log[] = fread($this->stream, 1000);
        $refill = function () {
            fwrite($this->peer, 'x');
        };
        mt_rand(0, 1) ? $this->driver->defer($refill) : $this->driver->delay(0, $refill);
    }

    /** One cycle at a time, since the collector keeps no order. */
    private function leaveGarbage(): void
    {
        if ($this->garbage?->get() === null) {
            $this->garbage = \WeakReference::create(new class ($this->driver, $this->callback()) {
                private object $cycle;

                public function __construct(private Driver $driver, private \Closure $task)
                {
                    $this->cycle = $this;
                }

                public function __destruct()
                {
                    $this->driver->queue($this->task);
                }
            });
        }
    }

    private function callback(): \Closure
    {
        $name = ++$this->names;

        return function (...$arguments) use ($name) {
            $this->log[] = ["callback $name", array_map('get_debug_type', $arguments), $this->local->get()];
            $this->local->set($name);
            $this->act();
            while (mt_rand(0, 3) === 0) {
                $this->attempt($this->suspend(...));
                $this->log[] = $this->local->get();
                $this->act();
            }

            return match (mt_rand(0, 15)) {
                0 => throw new \LengthException("from $name"),
                1 => 'not null',
                default => null,
            };
        };
    }

    private function suspend()
    {
        return ($this->suspended[] = $this->driver->getSuspension())->suspend();
    }

    private function errorHandler(\Throwable $error): void
    {
        $this->log[] = ['handled', $error::class, $this->local->get()];
        mt_rand(0, 4) || throw new \RangeException('from the handler');
    }

    private function attempt(\Closure $action): void
    {
        try {
            $this->log[] = $action();
        } catch (\Throwable $error) {
            // Without identifiers, stack traces and the name of the driver's class.
            $message = preg_replace('/(?<=identifier ).*|\n.*|\S+::run/s', '', $error->getMessage());
            $this->log[] = [$error::class, $message];
        }
    }
}
