<?php

/** What an event loop needs beside a context, for IDEs and static analysers. Never load this file. */

declare(strict_types=1);

// phpcs:disable PSR1.Classes.ClassDeclaration

/**
 * What is due in a loop, by number. Nothing is lost with a result that a signal handler's exception has discarded:
 * a timer stays due until it is cancelled, started or repeated, and a notice stays until it is dismissed.
 */
final class PollLoopQueue
{
    /** An empty queue. */
    public function __construct()
    {
    }

    /** Counts from now, in place of any deadline that the timer has. A negative time is in the past, and NAN is 0. */
    public function startTimer(int $id, float $seconds): void
    {
    }

    /**
     * Gives a due timer its next deadline, one period after the last. A late timer catches up by less than a twentieth
     * of the period for each tick, or than a millisecond if that is more. One that has missed a tick counts from now.
     *
     * @param bool $fromBatch One that has missed a tick counts from the last getDueTimers() instead.
     * @return bool False, with nothing done, if it is not due.
     */
    public function repeatTimer(int $id, float $seconds, bool $fromBatch = false): bool
    {
    }

    /** Forgets the timer, if there is one. */
    public function cancelTimer(int $id): void
    {
    }

    /** Whether getDueTimers() or wait() has found it due. */
    public function isTimerDue(int $id): bool
    {
    }

    /** Null if there is no such timer. */
    public function getSecondsLeft(int $id): ?float
    {
    }

    /** @return list<int> By deadline, ties in the order started. */
    public function getDueTimers(): array
    {
    }

    /** Gives a stream its place among the readable, or with a negative key among the writable. 0 is the first. */
    public function setPlace(int $key, int $place): void
    {
    }

    /** Adds a notice, and with it the notice 0. */
    public function addNotice(int $key): void
    {
    }

    /** Forgets a key's notice and places. */
    public function dismiss(int $key): void
    {
    }

    /** @return list<int> Oldest first. */
    public function getNotices(): array
    {
    }

    /**
     * As PollContext::wait(), but ends when a timer is due. It does not block while there is a notice, nor the first
     * time in a forked child. A watcher's data is its key: above 0 for a stream. Any other key that is reported
     * becomes a notice, and so does that of a lost stream.
     *
     * @return list<int> The readable streams' keys, the writable streams' negated, and then 0 if there is a notice.
     * @throws PollException If the system fails.
     */
    public function wait(PollContext $context, int $timeout = -1): array
    {
    }
}

/** Facts that PHP code cannot find out. */
abstract class PollLoopSupport
{
    /** The soft limit on open descriptors, or null if there is none. */
    public static function getDescriptorLimit(): ?int
    {
    }

    /**
     * The object behind an open stream of a user wrapper, and null for anything else.
     *
     * @param mixed $stream
     */
    public static function getWrapper($stream): ?object
    {
    }

    /** Whether the object has a weak reference, or more references than $owners beside this argument. */
    public static function isShared(object $object, int $owners): bool
    {
    }
}
