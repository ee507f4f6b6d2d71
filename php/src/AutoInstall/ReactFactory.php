<?php

declare(strict_types=1);

namespace Poll\AutoInstall;

use Poll\React\PollLoop;
use React\EventLoop\ExtEventLoop;
use React\EventLoop\ExtEvLoop;
use React\EventLoop\ExtUvLoop;
use React\EventLoop\Loop;
use React\EventLoop\LoopInterface;
use React\EventLoop\StreamSelectLoop;

/**
 * Stands in for ReactPHP's deprecated Factory, whose list of loops cannot be added to.
 *
 * @internal
 */
final class ReactFactory
{
    /** Makes a new loop, which also becomes the global one. */
    public static function create(): LoopInterface
    {
        try {
            // A preloaded stand-in also serves the requests that turn the choice off.
            $loop = Libraries::isTurnedOff() ? null : new PollLoop();
        } catch (\PollException) {
            $loop = null;
        }
        Loop::set($loop ??= match (true) {
            \extension_loaded('uv') => new ExtUvLoop(),
            \extension_loaded('ev') => new ExtEvLoop(),
            \extension_loaded('event') => new ExtEventLoop(),
            default => new StreamSelectLoop(),
        });

        return $loop;
    }
}
