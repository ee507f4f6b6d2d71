<?php

// Offers the loop to Workerman 5 again as it starts, since webman assigns its empty setting over the first offer.
// Worker::init() calls debug_backtrace() just before it chooses, and PHP looks for that in the caller's namespace
// first. Unlike the loading of some class, this also happens when all classes are preloaded.

declare(strict_types=1);

namespace Workerman;

use Poll\AutoInstall\Libraries;

if (!\function_exists('Workerman\debug_backtrace')) {
    /**
     * @internal
     * @return array<mixed> what PHP's own function would have returned to the caller
     */
    function debug_backtrace(int $options = \DEBUG_BACKTRACE_PROVIDE_OBJECT, int $limit = 0): array
    {
        Libraries::offerLoop(Worker::class, inUse: true);

        return \array_slice(\debug_backtrace($options), 1, $limit ?: null);
    }
}
