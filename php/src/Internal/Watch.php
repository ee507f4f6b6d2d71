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
    /** @var int the stream's resource id, or minus the handle's object id */
    public $key = 0;

    /** @var mixed the stream or handle */
    public $subject;

    /** @var mixed what the loop runs when it is readable, or null */
    public $reader;

    /** @var mixed what the loop runs when it is writable, or null */
    public $writer;

    /** @var int the reader's place in a turn. It is negative, so that all readers sort before all writers */
    public $readOrder = -1;

    /** @var int the writer's place in a turn */
    public $writeOrder = 0;

    /** Null for a stream that was closed before it came here, or a user wrapper that has no stream at present. */
    public ?PollWatcher $watcher = null;

    /** What a user wrapper's stream_cast() has last led to. */
    public mixed $inner = null;
}
