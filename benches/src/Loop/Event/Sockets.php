<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Event;

use Closure;
use Event;
use EventBase;
use Poll\Bench\Quit;
use Poll\Bench\Tally;
use Poll\Bench\Workload;

/**
 * Closures throughout: ext-event resolves the callable again on every event, and methods cost more.
 * A single pass is LOOP_ONCE | LOOP_NONBLOCK, since the latter alone keeps looping while anything is ready.
 */
final class Sockets extends Workload\Sockets
{
    public function __construct(private readonly EventBase $base)
    {
    }

    public function echo(array $streams): Closure
    {
        $handler = function ($s, $what, $datum): void {
            if (\fwrite($s, \fread($s, 8192)) !== self::MESSAGE_LENGTH) {
                Quit::fail('short echo');
            }
            if (++Tally::$events === Tally::$target) {
                $this->base->stop();
            }
        };
        foreach ($streams as $s) {
            $this->keep[] = $this->reader($s, $handler, null);
        }

        return function (int $ops): void {
            Tally::$target = Tally::$events + $ops;
            $this->base->loop();
        };
    }

    public function dispatch(array $streams): Closure
    {
        $handler = static function ($s, $what, $datum): void {
            ++Tally::$events;
            Tally::$sum += $datum;
        };
        foreach ($streams as $datum => $s) {
            $this->keep[] = $this->reader($s, $handler, $datum);
        }

        return function (int $ops): void {
            $base = $this->base;
            for ($left = $ops; $left > 0; $left -= self::DISPATCHED) {
                $base->loop(EventBase::LOOP_ONCE | EventBase::LOOP_NONBLOCK);
            }
        };
    }

    public function churn(mixed $stream): Closure
    {
        $handler = self::counter();

        return function (int $ops) use ($stream, $handler): void {
            $base = $this->base;
            for ($i = 0; $i < $ops; ++$i) {
                $event = new Event($base, $stream, Event::READ | Event::PERSIST, $handler);
                $event->add();
                $base->loop(EventBase::LOOP_ONCE | EventBase::LOOP_NONBLOCK);
                $event->free();
            }
        };
    }

    public function toggle(mixed $stream): Closure
    {
        $this->keep[] = $this->reader($stream, static fn (): bool => Quit::fail('readable'), null);
        $writer = new Event($this->base, $stream, Event::WRITE | Event::PERSIST, self::counter());

        return function (int $ops) use ($writer): void {
            $base = $this->base;
            for ($i = 0; $i < $ops; ++$i) {
                $writer->add();
                $base->loop(EventBase::LOOP_ONCE | EventBase::LOOP_NONBLOCK);
                $writer->del();
            }
        };
    }

    public function watch(array $streams, array &$slots): void
    {
        $handler = self::counter();
        foreach ($streams as $i => $s) {
            $slots[$i] = $this->reader($s, $handler, $i);
        }
        $this->base->loop(EventBase::LOOP_ONCE | EventBase::LOOP_NONBLOCK);
    }

    private function reader(mixed $stream, Closure $handler, mixed $datum): Event
    {
        $event = new Event($this->base, $stream, Event::READ | Event::PERSIST, $handler, $datum);
        $event->add();

        return $event;
    }

    private static function counter(): Closure
    {
        return static function ($s, $what, $datum): void {
            ++Tally::$events;
        };
    }
}
