<?php

declare(strict_types=1);

namespace Poll\Internal;

use PollBackend;
use PollContext;

/**
 * Whether the extension that the loops need is there.
 *
 * @internal
 */
final class Extension
{
    private const OLDEST_VERSION = '0.3.0';

    private const HOW_TO_BUILD = 'Build it in its source directory with'
        . ' "phpize && ./configure && make && sudo make install"';

    public static function isSupported(): bool
    {
        return \version_compare((string) \phpversion('poll'), self::OLDEST_VERSION, '>=');
    }

    /** @throws \RuntimeException if the extension is missing or too old */
    public static function createContext(?PollBackend $backend): PollContext
    {
        if (self::isSupported()) {
            return PollContext::forLoop($backend ?? PollBackend::Auto);
        }
        $needed = 'This event loop needs version ' . self::OLDEST_VERSION . ' or later of the poll extension';

        throw new \RuntimeException(\extension_loaded('poll')
            ? "$needed, but " . (string) \phpversion('poll') . ' is loaded: upgrade it. ' . self::HOW_TO_BUILD . '.'
            : "$needed. " . self::HOW_TO_BUILD . ', then add "extension=poll.so" to php.ini.');
    }
}
