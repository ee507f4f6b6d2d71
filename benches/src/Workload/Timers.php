<?php

declare(strict_types=1);

namespace Poll\Bench\Workload;

use Closure;

/**
 * The timer workloads on one loop. Each method takes one batch of delays in milliseconds, and is written as
 * those of Sockets are. Every timer counts itself in Tally::$events when it fires.
 */
interface Timers
{
    /** Start timers that stay. */
    public function stand(array $delays): void;

    /** The closure starts a timer for each delay, cancelling it at once. */
    public function cancel(array $delays): Closure;

    /** The closure cancels each standing timer whose index is a key of $delays, and starts another in its place. */
    public function replace(array $delays): Closure;

    /** The closure restarts, with its own delay, each standing timer whose index is in $indexes. */
    public function restart(array $indexes): Closure;

    /** Start $count timers with the shortest delay that the loop has, and run until they have fired. */
    public function fire(int $count): void;
}
