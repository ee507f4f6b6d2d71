<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Closure;

/**
 * What the program has asked of the driver. The driver's methods write it; the Ticker and the Scheduler act on it.
 *
 * An asynchronous signal handler or a destructor may call the driver in the middle of any of its code. PHP runs a
 * handler only after a call or a jump, and a destructor only where a value is released. So a comparison that holds,
 * with the assignments right under it, is one step. All changes to this state are written as such steps.
 *
 * Here and in the other classes, a property that is written for every event has its type only in a comment, and
 * numbers on that path are compared with ==. PHP's check of a type costs as much as the operation itself.
 *
 * @internal
 */
final class Agenda
{
    /** @var array<string, Callback> all that are not cancelled, by id */
    public $callbacks = [];

    /** @var int how many callbacks are both enabled and referenced, and so keep the loop running */
    public $holding = 0;

    public int $tick = 0;

    /** @var array<string, Callback> those of streams and signals that the next tick must activate or deactivate */
    public array $changed = [];

    /** @var array<string, Callback> those that run first in the next tick */
    public array $deferred = [];

    /** @var array<int, FiberSuspension|array{Closure, array<mixed>}|null> a queue: fibers to resume, and calls */
    public $microtasks = [];

    /** @var int the key of the oldest microtask */
    public $head = 0;

    /** @var int the key for the next microtask */
    public $tail = 0;

    public bool $stopping = false;

    /** @var ?Closure(): mixed returns or throws what {main} is to get, before anything else runs */
    public ?Closure $outcome = null;

    /** @var ?Closure(\Throwable): mixed */
    public ?Closure $errorHandler = null;

    /** @param array<mixed> $arguments */
    public function queue(Closure $closure, array $arguments = []): void
    {
        $this->microtasks[$this->tail++] = [$closure, $arguments];
    }
}
