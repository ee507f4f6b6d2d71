<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

/**
 * The errors of a suspension that is used out of turn. Programs match on Revolt's messages, so these are the same.
 *
 * @internal
 */
final class Misuse
{
    public const SUSPENDED_TWICE = 'Must call resume() or throw() before calling suspend() again';
    public const WRONG_FIBER = 'Must not call suspend() from another fiber';
    public const NOT_SUSPENDED = 'Must call suspend() before calling ';
    public const DEAD = 'Suspension cannot be suspended after an uncaught exception is thrown from the event loop';
    public const DEADLOCK = 'Event loop terminated without resuming the current suspension (the cause is either a fiber'
        . ' deadlock, or an incorrectly unreferenced/canceled watcher):';
}
