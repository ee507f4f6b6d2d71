<?php

namespace Workerman;

/** Stands in for what the package uses of Workerman 4, unless POLL_WORKERMAN_4 names a checkout. */
class Worker
{
    public const VERSION = '4.2.1';

    public static $eventLoopClass = '';
    public static $logFile = '';

    // phpcs:ignore PSR2.Classes.PropertyDeclaration.Underscore
    protected static $_availableEventLoops = ['event' => '\Workerman\Events\Event'];

    public static function stopAll($code = 0, $log = '')
    {
        echo $log;
        exit($code);
    }

    protected static function getEventLoopName()
    {
        $usable = array_filter(static::$_availableEventLoops, 'extension_loaded', ARRAY_FILTER_USE_KEY);

        return static::$eventLoopClass = static::$eventLoopClass ?: current($usable) ?: '\Workerman\Events\Select';
    }
}
