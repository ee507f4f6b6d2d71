<?php

declare(strict_types=1);

namespace Poll\Internal;

use Closure;

/**
 * The loops' entries in pcntl's table of handlers.
 *
 * The table belongs to the process, so all loops share one handler for a signal, which serves the latest to ask.
 * With one each, a loop could put back the handler of another that has since let go, and swallow the signal.
 *
 * @internal
 */
final class PcntlHandlers
{
    /** @var array<int, Closure> by signal; kept for good, since a program may save one and install it later */
    private static array $handlers = [];

    /** @var array<int, callable|int> by signal */
    private static array $earlier = [];

    /** @var array<int, array<int, Signals>> by signal, then by object id, the latest last */
    private static array $subscribers = [];

    public static function isAvailable(): bool
    {
        return \function_exists('pcntl_signal') && \function_exists('pcntl_signal_dispatch');
    }

    /**
     * Replaces the signal's handler and its first listener, in one step.
     *
     * @param callable $listener
     */
    public static function subscribe(int $signal, Signals $signals, mixed $listener): void
    {
        $handler = self::$handlers[$signal] ??= static function () use ($signal): void {
            $latest = null;
            foreach (self::$subscribers[$signal] ?? [] as $latest) {
                ++$latest->heard[$signal];
            }
            $latest?->deliver($signal);
        };
        $id = \spl_object_id($signals);
        // It lives to the end of the call, since its destructor may use the loop.
        $replaced = $signals->listeners[$signal][0] ?? null;
        $current = self::current($signal);
        if ($current !== $handler) {
            self::$earlier[$signal] = $current;
        }
        unset(self::$subscribers[$signal][$id]);
        self::$subscribers[$signal][$id] = $signals;
        $signals->listeners[$signal][0] = $listener;
        \pcntl_signal($signal, $handler);
    }

    /** Drops the signal's listeners. After the last loop's the earlier handler returns, unless ours was replaced. */
    public static function unsubscribe(int $signal, Signals $signals, bool $ignore): void
    {
        $id = \spl_object_id($signals);
        $dropped = $signals->listeners[$signal] ?? null;
        $earlier = $ignore ? \SIG_IGN : self::$earlier[$signal] ?? \SIG_DFL;
        // PHP ignores SIGPIPE from the start, which pcntl does not know. A private method cannot be put back from here.
        if ($earlier === \SIG_DFL || !(\is_int($earlier) || \is_callable($earlier))) {
            $earlier = $signal === \SIGPIPE ? \SIG_IGN : \SIG_DFL;
        }
        $isOurs = $dropped !== null && self::current($signal) === self::$handlers[$signal];
        $restores = $ignore || ($isOurs && \count(self::$subscribers[$signal]) === 1);
        unset($signals->listeners[$signal], self::$subscribers[$signal][$id]);
        if ($restores) {
            unset(self::$earlier[$signal]);
            \pcntl_signal($signal, $earlier);
        }
    }

    /** Whether a dispatch at this moment is known to pass the signal to these listeners. */
    public static function wouldReach(int $signal, Signals $signals): bool
    {
        // Inside a handler pcntl blocks every signal, and dispatches none. Blocking SIGKILL changes nothing.
        [$blocked, $subscribers] = [[], self::$subscribers[$signal] ?? []];

        return \array_key_last($subscribers) === \spl_object_id($signals)
            && self::current($signal, unknown: \SIG_DFL) === self::$handlers[$signal]
            && \function_exists('pcntl_sigprocmask') && \pcntl_sigprocmask(\SIG_BLOCK, [\SIGKILL], $blocked)
            && !\in_array($signal, $blocked, true);
    }

    /**
     * @param ?int $unknown the answer where pcntl gives none, in place of our handler
     * @return callable|int
     */
    private static function current(int $signal, ?int $unknown = null): mixed
    {
        try {
            if (\function_exists('pcntl_signal_get_handler')) {
                /** @var callable|int */
                return \pcntl_signal_get_handler($signal);
            }
        } catch (\ValueError) {
            // Older versions of pcntl tell nothing of real-time signals.
        }

        return $unknown ?? self::$handlers[$signal];
    }
}
