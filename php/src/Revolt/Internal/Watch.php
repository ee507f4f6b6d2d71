<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use PollWatcher;

/**
 * The callbacks that share a stream or handle, and their one watcher, whose data this is.
 *
 * @internal
 */
final class Watch
{
    public ?PollWatcher $watcher = null;

    /** What a stream's watcher asks for. */
    public int $events = 0;

    /** @var array<string, Callback> all that are not cancelled */
    public array $members = [];

    /** @var array<string, Callback> those that the read event is for */
    public array $readers = [];

    /** Of a stream with just one reader, that one: the usual report then needs no look into $readers. */
    public ?Callback $onlyReader = null;

    /** @var array<string, Callback> those that the write event is for */
    public array $writers = [];

    /** @param int $key the stream's resource id, or minus the handle's object id */
    public function __construct(public readonly int $key)
    {
    }

    public function noteReaders(): void
    {
        $this->onlyReader = \count($this->readers) === 1 ? $this->readers[\array_key_first($this->readers)] : null;
    }
}
