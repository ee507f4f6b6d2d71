<?php

declare(strict_types=1);

namespace Poll\Internal;

/**
 * Holds back asynchronous pcntl handlers while a loop changes its tables.
 *
 * Such a handler may run between any two steps of PHP code, and may itself add and cancel things.
 *
 * @internal
 */
final class Interrupts
{
    public static function arePossible(): bool
    {
        return \function_exists('pcntl_async_signals') && \function_exists('pcntl_signal_dispatch');
    }

    /**
     * True if handlers were asynchronous: then release() must follow, in a `finally` block.
     * A hot path keeps the answer of arePossible(), and calls pcntl itself.
     */
    public static function hold(): bool
    {
        return self::arePossible() && \pcntl_async_signals(false);
    }

    /** Runs the handlers of the signals that came meanwhile. */
    public static function release(): void
    {
        \pcntl_async_signals(true);
        \pcntl_signal_dispatch();
    }
}
