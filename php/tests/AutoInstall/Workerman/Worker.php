<?php

namespace Workerman;

/** Stands in for what the automatic choice sees of Workerman 5, unless POLL_WORKERMAN names a checkout. */
class Worker
{
    public const VERSION = '5.2.2';

    public static ?string $eventLoopClass = null;
    public static ?object $globalEvent = null;

    public ?string $eventLoop = null;

    protected static function init(): void
    {
        debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS);
        static::initGlobalEvent();
    }

    protected static function initGlobalEvent(): void
    {
        static::$eventLoopClass = static::$eventLoopClass ?: Events\Select::class;
    }
}
