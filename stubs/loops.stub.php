<?php

/** What an event loop needs beside a context, for IDEs and static analysers. Never load this file. */

declare(strict_types=1);

// phpcs:disable PSR1.Classes.ClassDeclaration

/** Timers by number. One that is due stays so until it is cancelled, started or repeated. */
final class PollTimerQueue
{
    /** An empty queue. */
    public function __construct()
    {
    }

    /** Counts from now, in place of any deadline that the timer has. A negative time is in the past, and NAN is 0. */
    public function start(int $id, float $seconds): void
    {
    }

    /**
     * Gives a due timer its next deadline, one period after the last. A late timer catches up by less than a twentieth
     * of the period for each tick, or than a millisecond if that is more. One that has missed a tick counts from now.
     *
     * @param bool $fromBatch One that has missed a tick counts from the last getDue() instead.
     * @return bool False, with nothing done, if it is not due.
     */
    public function repeat(int $id, float $seconds, bool $fromBatch = false): bool
    {
    }

    /** Forgets the timer, if there is one. */
    public function cancel(int $id): void
    {
    }

    /** Whether getDue() or wait() has found it due. */
    public function isDue(int $id): bool
    {
    }

    /** Null if there is no such timer. */
    public function getSecondsLeft(int $id): ?float
    {
    }

    /** @return list<int> By deadline, ties in the order started. */
    public function getDue(): array
    {
    }

    /**
     * As PollContext::wait(), but ends when a timer is due. The first call in a forked child does not block.
     *
     * @return list<PollWatcher>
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

    /** Whether the object has a weak reference, or more than one reference beside this argument. */
    public static function isShared(object $object): bool
    {
    }
}
