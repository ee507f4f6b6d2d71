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

    /** @var mixed a timer's id in the core, or else its key in Agenda::$subjects: an int, or a signal's string */
    public $key = 0;

    /** @var ?Closure let go at once by cancelling, as $subject is, since a list may hold this object for longer */
    public $closure;

    /** @var mixed the stream, signal or handle, or a timer's interval in seconds */
    public $subject;

    /** @var ?bool null once it is cancelled */
    public $enabled = false;

    /** @var int Agenda::$serial when it was last enabled. It runs in the ticks that begin after that */
    public $order = 0;

    /** @var int 1 or 0, so that it can be added to Agenda::$holding without a branch */
    public $referenced = 1;

    /** @var bool whether it is its stream's only reader in the core, where it stays while it is briefly disabled */
    public $armed = false;

    /** @var int how many signals it has yet to be called for */
    public $signalsOwed = 0;

    /** The key in Agenda::$signals of the last signal that was counted for it. */
    public int $lastSignal = -1;

    /** @var bool whether its handle has made its only report */
    public $spent = false;
}
