<?php

/**
 * The poll extension's classes and constants, for IDEs and static analysers. Never load this file.
 */

declare(strict_types=1);

// phpcs:disable PSR1.Classes.ClassDeclaration

/** There is something to read, a connection to accept, or the end of the stream. */
const POLL_EVENT_READ = 1;

/** A write would not block. */
const POLL_EVENT_WRITE = 2;

/** The descriptor has an error. Reported without being asked for. */
const POLL_EVENT_ERROR = 4;

/** The other side has hung up. Reported without being asked for. */
const POLL_EVENT_HUP = 8;

/** The peer has shut down its writing half. Reported only on epoll, and only when asked for. */
const POLL_EVENT_RDHUP = 16;

/** Report once, then retire the watcher. */
const POLL_EVENT_ONESHOT = 32;

/** Report when readiness arises, not for as long as it lasts. Needs epoll or kqueue. */
const POLL_EVENT_ET = 64;

/** The system interface that a context waits with. */
enum PollBackend: string
{
    /** The best one that this system has. */
    case Auto = 'auto';
    /** Every Unix. Each wait costs time for every watcher. */
    case Poll = 'poll';
    /** Linux. */
    case Epoll = 'epoll';
    /** macOS and the BSDs. */
    case Kqueue = 'kqueue';
    /** illumos and Solaris. */
    case EventPorts = 'eventport';
    /** Windows. Sockets only. */
    case WSAPoll = 'wsapoll';
}

/** Something that a context can watch. Extend it to watch a descriptor that you know by number. */
abstract class PollHandle
{
    /**
     * Names the open descriptor to watch. Each PollContext::add() calls it once.
     * Remove the watcher before closing the descriptor.
     *
     * @throws PollException If a subclass does not override it.
     */
    protected function getFileDescriptor(): int
    {
    }
}

/** A socket, pipe or file that is open as a PHP stream. Closing the stream retires its watchers. */
final class StreamPollHandle extends PollHandle implements Io\Poll\Handle
{
    /**
     * @param resource $stream
     * @throws TypeError If it is not an open stream.
     */
    public function __construct($stream)
    {
    }

    /** @return resource The stream, even after it has been closed. */
    public function getStream()
    {
    }

    /** Whether the stream is open and not at its end. */
    public function isValid(): bool
    {
    }
}

/**
 * One handle's registration in one context, made by PollContext::add().
 *
 * @template-covariant THandle of PollHandle
 * @template TData
 */
final class PollWatcher
{
    private function __construct()
    {
    }

    /** @return THandle The handle that was added. */
    public function getHandle(): PollHandle
    {
    }

    /** The mask of POLL_EVENT_* constants that was last asked for. */
    public function getWatchedEvents(): int
    {
    }

    /** The events of the last wait() that returned this watcher; 0 after remove() or a close. */
    public function getTriggeredEvents(): int
    {
    }

    /** @return TData The value that was stored with the watcher. */
    public function getData()
    {
    }

    /**
     * Whether any of these events is among the triggered ones.
     *
     * @throws ValueError If the mask has unknown bits.
     */
    public function hasTriggered(int $events): bool
    {
    }

    /** False once it is removed, its handle is closed, it has fired as a one-shot or its context is gone. */
    public function isActive(): bool
    {
    }

    /** Whether it has ended because its handle was closed, or the system refused to watch it. */
    public function isLost(): bool
    {
    }

    /**
     * Changes the events and, if $data is passed (null too), the data. A refusal changes neither.
     *
     * @param int $events A mask of POLL_EVENT_* constants; 0 pauses the watcher.
     * @param TData $data
     * @throws PollException If the watcher is inactive, or the backend refuses the events.
     * @throws ValueError If the mask has unknown bits, or asks a handle that only reads for writing.
     */
    public function modify(int $events, $data = null): void
    {
    }

    /**
     * As modify() without $data. What is ready now is reported afresh.
     *
     * @throws PollException
     * @throws ValueError
     */
    public function modifyEvents(int $events): void
    {
    }

    /**
     * Replaces the value that is stored with the watcher.
     *
     * @param TData $data
     * @throws PollException If the watcher is inactive.
     */
    public function modifyData($data): void
    {
    }

    /**
     * Stops watching. The handle may be added again.
     *
     * @throws PollException If it was removed before, or its context is gone. A retired watcher never throws.
     */
    public function remove(): void
    {
    }

    /** @return array<string, mixed> The handle, events, descriptor or time left, state and data. */
    public function __debugInfo(): array
    {
    }
}

/**
 * A set of watchers to wait on. A forked child may go on using it, apart from its parent.
 *
 * An analyser knows what wait() lists once the variable is declared, say as `PollContext<StreamPollHandle, string>`.
 *
 * @template THandle of PollHandle The handles that it is given.
 * @template TData Their watchers' data.
 */
final class PollContext implements Countable
{
    /** @throws PollException If this system lacks the backend, or no descriptor is left. */
    public function __construct(PollBackend $backend = PollBackend::Auto)
    {
    }

    /**
     * Starts watching a handle. The context holds the watcher for as long as it is active.
     *
     * @template TAdded of THandle
     * @param TAdded $handle
     * @param int $events A mask of POLL_EVENT_* constants; 0 adds the watcher paused.
     * @param TData $data Anything, for PollWatcher::getData().
     * @return PollWatcher<TAdded, TData>
     * @throws PollException If the handle is closed, has no descriptor or is watched here already,
     *     or the backend refuses the events.
     * @throws ValueError If the mask has unknown bits, or asks a handle that only reads for writing.
     */
    public function add(PollHandle $handle, int $events, $data = null): PollWatcher
    {
    }

    /**
     * Waits until a watcher is ready.
     *
     * @param int $timeout In milliseconds; 0 does not block, and a negative one never ends.
     * @param int $maxEvents The most to return, with the rest left for later calls; 0 or less for all.
     * @return list<PollWatcher<THandle, TData>> Each ready one once. Empty only at the timeout or on a signal.
     * @throws PollException If the system call fails.
     */
    public function wait(int $timeout = -1, int $maxEvents = -1): array
    {
    }

    /** The backend in use; never PollBackend::Auto. */
    public function getBackend(): PollBackend
    {
    }

    /**
     * Hands over the watchers that were retired because their stream or socket closed.
     * Call it before add() and wait(), which let go of them silently.
     *
     * @return list<PollWatcher<THandle, TData>>
     */
    public function takeRetired(): array
    {
    }

    /**
     * A context for an event loop. It accepts a second stream on a watched descriptor, and wait() lists
     * the watcher of a closed stream once more, inactive and with POLL_EVENT_ERROR.
     *
     * @return PollContext<PollHandle, mixed>
     * @throws PollException As the constructor does.
     */
    public static function forLoop(PollBackend $backend = PollBackend::Auto): PollContext
    {
    }

    /** @return int<0, max> How many watchers are active. */
    public function count(): int
    {
    }

    /** @return list<PollWatcher<THandle, TData>> The active watchers. */
    public function getWatchers(): array
    {
    }

    /**
     * Counts from its first call. Idle is the time inside wait(), and busy the time between two of them.
     *
     * @return array{waits: int, events: int, idleSeconds: float, busySeconds: float, longestBusySeconds: float}
     */
    public function getStatistics(): array
    {
    }

    /** Says that the loop has stopped: the time until the next wait() is neither busy nor a slow turn. */
    public function endTurn(): void
    {
    }

    /** @return array<string, mixed> The backend and the watchers. */
    public function __debugInfo(): array
    {
    }
}

/** The message names the cause. The code is one of these constants. */
class PollException extends Exception
{
    public const ERROR_NONE = 0;
    public const ERROR_SYSTEM = 1;
    public const ERROR_NOMEM = 2;
    public const ERROR_INVALID = 3;
    public const ERROR_EXISTS = 4;
    public const ERROR_NOTFOUND = 5;
    public const ERROR_TIMEOUT = 6;
    public const ERROR_INTERRUPTED = 7;
    public const ERROR_PERMISSION = 8;
    public const ERROR_TOOBIG = 9;
    public const ERROR_AGAIN = 10;
    public const ERROR_NOSUPPORT = 11;
}
