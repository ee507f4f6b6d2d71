<?php

declare(strict_types=1);

namespace Poll\Internal;

use PollWatcher;

/**
 * A stream or handle with its listeners.
 *
 * @internal
 */
final class Watch
{
    /** @var mixed the stream or handle */
    public $subject;

    /** @var mixed what the loop runs when it is readable, or null */
    public $reader;

    /** @var mixed what the loop runs when it is writable, or null */
    public $writer;

    /** @var ?PollWatcher null for a stream that was closed before it came, or a user wrapper that has no stream now */
    public $watcher;

    /** @var mixed what a user wrapper's stream_cast() has last led to */
    public $inner;
}
