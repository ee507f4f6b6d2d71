<?php

declare(strict_types=1);

namespace Poll\Internal;

/**
 * A stream with its listeners. It is the data of the stream's watcher, so an event needs no look-up.
 *
 * @internal
 */
final class StreamListeners
{
    /** @var ?callable */
    public $read = null;

    /** @var ?callable */
    public $write = null;

    /** @param resource|closed-resource $stream */
    public function __construct(public mixed $stream)
    {
    }
}
