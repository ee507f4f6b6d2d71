<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Closure;

/**
 * What one callback identifier stands for.
 *
 * @internal
 */
final class Callback
{
    public const READABLE = 0;
    public const WRITABLE = 1;
    public const SIGNAL = 2;
    public const HANDLE = 3;
    public const DEFER = 4;
    public const DELAY = 5;
    public const REPEAT = 6;

    /** The lowest bit of a state says whether the callback is enabled. */
    public const DISABLED = 0;
    public const ENABLED = 1;
    public const CANCELLED = 2;

    public int $state = self::ENABLED;

    /** 1 or 0, so that it can be added to Agenda::$holding without a branch. */
    public int $referenced = 1;

    /** Whether its stream's watcher serves it already, so that enabling it takes no further work. */
    public bool $armed = false;

    /** Whether its handle has made its only report. */
    public bool $spent = false;

    /** The watch of a stream or handle, or the number of a signal. It outlasts $subject until it is released. */
    public Watch|int|null $source = null;

    /** When a timer is due, in the nanoseconds of hrtime(). */
    public float $deadline = 0.0;

    /**
     * Cancelling lets go of $closure and $subject at once, since a list may hold this object for longer.
     *
     * @param mixed $subject the stream, signal or handle, or a timer's interval in nanoseconds
     * @param int $enabledIn the tick, in which it must not run
     */
    public function __construct(
        public string $id,
        public int $kind,
        public ?Closure $closure,
        public mixed $subject,
        public int $enabledIn,
    ) {
    }
}
