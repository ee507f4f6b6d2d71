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
    public static function suspendedTwice(): \Error
    {
        return new \Error('Must call resume() or throw() before calling suspend() again');
    }

    public static function wrongFiber(): \Error
    {
        return new \Error('Must not call suspend() from another fiber');
    }

    public static function notSuspended(string $method): \Error
    {
        return new \Error("Must call suspend() before calling $method()");
    }

    public static function suspendedAfterFailure(): \Error
    {
        return new \Error('Suspension cannot be suspended after an uncaught exception is thrown from the event loop');
    }

    /** @param string $traces where the suspended fibers stand */
    public static function deadlock(string $traces): \Error
    {
        return new \Error(
            'Event loop terminated without resuming the current suspension (the cause is either a fiber deadlock,'
            . " or an incorrectly unreferenced/canceled watcher):$traces"
        );
    }
}
