<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Closure;

/**
 * What one callback identifier stands for.
 *
 * AMPHP makes one for every timeout, so it has no constructor, which would cost more than all its assignments.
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

    /** @var string */
    public $id = '';

    /** @var int */
    public $kind = self::DEFER;

    /** @var ?Closure let go at once by cancelling, as $subject is, since a list may hold this object for longer */
    public $closure;

    /** @var mixed the stream, signal or handle, or a timer's interval in nanoseconds */
    public $subject;

    /** @var ?bool null once it is cancelled */
    public $enabled = true;

    /** @var int the tick, in which it must not run */
    public $enabledIn = 0;

    /** @var int 1 or 0, so that it can be added to Agenda::$holding without a branch */
    public $referenced = 1;

    /** @var float when a timer is due, in the nanoseconds of hrtime() */
    public $deadline = 0.0;

    /** Whether its stream's watcher serves it already, so that enabling it takes no further work. */
    public bool $armed = false;

    /** Whether its handle has made its only report. */
    public bool $spent = false;

    /** The watch of a stream or handle, or the number of a signal. It outlasts $subject until it is released. */
    public Watch|int|null $source = null;
}
