<?php

declare(strict_types=1);

namespace Poll\Bench\Workload;

use Closure;

/**
 * The socket workloads on one loop. A method that returns a closure sets up, and the closure performs $ops operations.
 *
 * Implementations repeat their loop bodies, since a shared function would add a call to what is measured. The
 * parameters of per-event callbacks have no types, since any type, mixed included, makes PHP check each argument.
 */
abstract class Sockets
{
    public const MESSAGE_LENGTH = 64;
    public const DISPATCHED = 1000;

    /** Watchers that must outlive the set-up. */
    protected array $keep = [];

    /** Watch all $streams; answer each message with itself. */
    abstract public function echo(array $streams): Closure;

    /** Watch all $streams with their keys as data; one pass is DISPATCHED operations. */
    abstract public function dispatch(array $streams): Closure;

    /** Watch the readable $stream, make one pass, and stop watching it. */
    abstract public function churn(mixed $stream): Closure;

    /** Ask for writing, make one pass, and stop asking. $stream is never readable, and stays watched for that. */
    abstract public function toggle(mixed $stream): Closure;

    /** Store one registered watcher per stream in the preallocated $slots, and make one pass. */
    abstract public function watch(array $streams, array &$slots): void;
}
