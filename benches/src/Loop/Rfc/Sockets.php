<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Rfc;

use Closure;
use Poll\Bench\Quit;
use Poll\Bench\Tally;
use Poll\Bench\Workload;
use PollContext;
use StreamPollHandle;

final class Sockets extends Workload\Sockets
{
    public function __construct(private readonly PollContext $context)
    {
    }

    public function echo(array $streams): Closure
    {
        foreach ($streams as $s) {
            $this->context->add(new StreamPollHandle($s), \POLL_EVENT_READ, $s);
        }

        return function (int $ops): void {
            $context = $this->context;
            $n = 0;
            while ($n < $ops) {
                foreach ($context->wait() as $watcher) {
                    $s = $watcher->getData();
                    if (\fwrite($s, \fread($s, 8192)) !== self::MESSAGE_LENGTH) {
                        Quit::fail('short echo');
                    }
                    ++$n;
                }
            }
            Tally::$events += $n;
        };
    }

    public function dispatch(array $streams): Closure
    {
        foreach ($streams as $datum => $s) {
            $this->context->add(new StreamPollHandle($s), \POLL_EVENT_READ, $datum);
        }

        return function (int $ops): void {
            $context = $this->context;
            $n = $sum = 0;
            for ($left = $ops; $left > 0; $left -= self::DISPATCHED) {
                foreach ($context->wait(0) as $watcher) {
                    ++$n;
                    $sum += $watcher->getData();
                }
            }
            Tally::$events += $n;
            Tally::$sum += $sum;
        };
    }

    public function churn(mixed $stream): Closure
    {
        return function (int $ops) use ($stream): void {
            $context = $this->context;
            $n = 0;
            for ($i = 0; $i < $ops; ++$i) {
                $watcher = $context->add(new StreamPollHandle($stream), \POLL_EVENT_READ);
                foreach ($context->wait(0) as $ready) {
                    ++$n;
                }
                $watcher->remove();
            }
            Tally::$events += $n;
        };
    }

    public function toggle(mixed $stream): Closure
    {
        $watcher = $this->context->add(new StreamPollHandle($stream), \POLL_EVENT_READ);

        return function (int $ops) use ($watcher): void {
            $context = $this->context;
            $n = 0;
            for ($i = 0; $i < $ops; ++$i) {
                $watcher->modifyEvents(\POLL_EVENT_READ | \POLL_EVENT_WRITE);
                foreach ($context->wait(0) as $ready) {
                    ++$n;
                }
                $watcher->modifyEvents(\POLL_EVENT_READ);
            }
            Tally::$events += $n;
        };
    }

    public function watch(array $streams, array &$slots): void
    {
        foreach ($streams as $i => $s) {
            $slots[$i] = $this->context->add(new StreamPollHandle($s), \POLL_EVENT_READ, $i);
        }
        Tally::$events += \count($this->context->wait(0));
    }
}
