<?php

declare(strict_types=1);

namespace Poll\Internal;

use Closure;

/**
 * The loops' entries in pcntl's table of handlers.
 *
 * The table belongs to the process, so all loops share one handler for a signal. With one each, a loop
 * could put back the handler of another that has since let go, and the signal would be swallowed.
 *
 * @internal
 */
final class PcntlHandlers
{
    /** @var array<int, Closure> by signal; kept for good, since a program may save one and install it later */
    private static array $handlers = [];

    /** @var array<int, callable|int> by signal */
    private static array $earlier = [];

    /** @var array<int, array<int, Closure(int): void>> by signal, then by the owner's object id */
    private static array $receivers = [];

    public static function isAvailable(): bool
    {
        return \function_exists('pcntl_signal') && \function_exists('pcntl_signal_get_handler')
            && \function_exists('pcntl_signal_dispatch');
    }

    /**
     * Replaces the signal's handler.
     *
     * @param Closure(int): void $receiver
     */
    public static function subscribe(int $signal, object $owner, Closure $receiver): void
    {
        $handler = self::$handlers[$signal] ??= static function () use ($signal): void {
            foreach (self::$receivers[$signal] ?? [] as $each) {
                $each($signal);
            }
        };
        $current = self::current($signal);
        if ($current !== $handler) {
            self::$earlier[$signal] = $current;
        }
        self::$receivers[$signal][\spl_object_id($owner)] = $receiver;
        \pcntl_signal($signal, $handler);
    }

    /** After the last receiver the earlier handler returns, unless ours was replaced. True if it has returned. */
    public static function unsubscribe(int $signal, object $owner): bool
    {
        unset(self::$receivers[$signal][\spl_object_id($owner)]);
        if (self::$receivers[$signal] || self::current($signal) !== self::$handlers[$signal]) {
            return false;
        }
        $earlier = self::$earlier[$signal] ?? \SIG_DFL;
        unset(self::$earlier[$signal]);
        // PHP ignores SIGPIPE from the start, which pcntl does not know. A private method cannot be put back from here.
        $isDefault = $earlier === \SIG_DFL || !(\is_int($earlier) || \is_callable($earlier));

        return \pcntl_signal($signal, $isDefault ? ($signal === \SIGPIPE ? \SIG_IGN : \SIG_DFL) : $earlier);
    }

    /** Whether the signal is known to have our handler. */
    public static function isInstalled(int $signal): bool
    {
        try {
            return \pcntl_signal_get_handler($signal) === (self::$handlers[$signal] ?? null);
        } catch (\ValueError) {
            return false;
        }
    }

    /** @return callable|int */
    private static function current(int $signal): mixed
    {
        try {
            /** @var callable|int */
            return \pcntl_signal_get_handler($signal);
        } catch (\ValueError) {
            // Older versions of pcntl tell nothing of real-time signals.
            return self::$handlers[$signal];
        }
    }
}
