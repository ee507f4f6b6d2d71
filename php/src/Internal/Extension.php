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

    /**
     * A context for a loop.
     *
     * @throws \RuntimeException if the extension is missing or too old
     */
    public static function createContext(?PollBackend $backend): PollContext
    {
        if (self::isSupported()) {
            return PollContext::forLoop($backend ?? PollBackend::Auto);
        }

        throw new \RuntimeException(\extension_loaded('poll')
            ? \sprintf(
                'This event loop needs version %s or later of the poll extension, but %s is loaded: upgrade it. %s.',
                self::OLDEST_VERSION,
                (string) \phpversion('poll'),
                self::HOW_TO_BUILD,
            )
            : \sprintf(
                'This event loop needs the poll extension. %s, then add "extension=poll.so" to php.ini.',
                self::HOW_TO_BUILD,
            ));
    }
}
