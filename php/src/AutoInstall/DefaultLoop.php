<?php

declare(strict_types=1);

namespace Poll\AutoInstall;

use Poll\React\PollLoop;
use React\EventLoop\Loop;

/**
 * A loop in the place of the one that ReactPHP would make. ReactPHP runs only its own at the end of the script,
 * so this class runs ours, on the same conditions.
 *
 * @internal
 */
final class DefaultLoop
{
    private const FATAL_ERRORS = \E_ERROR | \E_CORE_ERROR | \E_COMPILE_ERROR | \E_USER_ERROR | \E_RECOVERABLE_ERROR;

    private static ?PollLoop $loop = null;

    /** @param bool $inUse false if the program has not asked for a loop yet */
    public static function set(PollLoop $loop, bool $inUse): void
    {
        Loop::set(self::$loop = $loop);
        \register_shutdown_function(static function () use ($loop, $inUse): void {
            if (!$inUse && $loop->isEmpty()) {
                // A later shutdown function may be the first to use it.
                \register_shutdown_function(self::runAtEnd(...));
            } else {
                self::runAtEnd();
            }
        });
    }

    /** The loop that was chosen automatically, or else a new one in the same place. */
    public static function get(): PollLoop
    {
        // The choice is made as this class loads.
        \class_exists(Loop::class);
        $loop = self::$loop ?? new PollLoop();
        self::$loop === null && self::set($loop, inUse: true);

        return $loop;
    }

    private static function runAtEnd(): void
    {
        $hasDied = ((\error_get_last()['type'] ?? 0) & self::FATAL_ERRORS) !== 0;
        // Only Loop::stop() counts, not the loop's own stop().
        $isStopped = (new \ReflectionClass(Loop::class))->getStaticPropertyValue('stopped', false) === true;
        if (self::$loop !== null && !self::$loop->hasRun() && !$hasDied && !$isStopped) {
            self::$loop->run();
        }
    }
}
