<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Rfc;

use Closure;
use Poll\Bench\Tally;
use Poll\Bench\Workload;
use PollContext;
use TimerHandle;

final class Timers implements Workload\Timers
{
    private array $standing = [];
    private array $handles = [];

    public function __construct(private readonly PollContext $context)
    {
    }

    public function stand(array $delays): void
    {
        foreach ($delays as $ms) {
            $this->standing[] = $this->context->add(new TimerHandle($ms), \POLL_EVENT_READ);
        }
    }

    public function cancel(array $delays): Closure
    {
        return function () use ($delays): void {
            $context = $this->context;
            foreach ($delays as $ms) {
                $context->add(new TimerHandle($ms), \POLL_EVENT_READ)->remove();
            }
        };
    }

    public function replace(array $delays): Closure
    {
        return function () use ($delays): void {
            $context = $this->context;
            $standing = &$this->standing;
            foreach ($delays as $i => $ms) {
                $standing[$i]->remove();
                $standing[$i] = $context->add(new TimerHandle($ms), \POLL_EVENT_READ);
            }
        };
    }

    public function restart(array $indexes): Closure
    {
        $this->handles = $this->handles ?: \array_map(static fn ($watcher) => $watcher->getHandle(), $this->standing);

        return function () use ($indexes): void {
            $handles = $this->handles;
            foreach ($indexes as $i) {
                $handles[$i]->restart();
            }
        };
    }

    public function fire(int $count): void
    {
        $context = $this->context;
        for ($i = 0; $i < $count; ++$i) {
            $context->add(new TimerHandle(0), \POLL_EVENT_READ, 1);
        }
        $n = 0;
        while ($n < $count) {
            foreach ($context->wait(0) as $watcher) {
                $n += $watcher->getData() ?? 1;
            }
        }
        Tally::$events += $n;
    }
}
