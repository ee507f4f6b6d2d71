<?php

/**
 * The classes of PHP 8.6 that the poll extension declares on older PHP, for IDEs and static analysers.
 * Leave this file out if your tool knows PHP 8.6, and never load it. StreamPollHandle is in poll.stub.php.
 */

declare(strict_types=1);

// phpcs:disable PSR1.Classes.ClassDeclaration

namespace Time {
    /** A duration is out of range, or its ISO 8601 text is refused. */
    class TimeException extends \Exception
    {
    }

    /**
     * A signed length of time, exact to the nanosecond and below 9,223,372,036 seconds. The comparison operators work.
     * A negative number is a ValueError everywhere; a result out of range is a TimeException.
     */
    final class Duration
    {
        /** The whole seconds, without the sign. */
        public readonly int $seconds;

        /** The rest: 0 to 999,999,999. */
        public readonly int $nanoseconds;

        public readonly bool $negative;

        private function __construct()
        {
        }

        /** @param array<mixed> $data */
        public function __unserialize(array $data): void
        {
        }

        /** @param int<0, 999999999> $nanoseconds */
        public static function fromSeconds(int $seconds, int $nanoseconds = 0): Duration
        {
        }

        /** @param int<0, max> $nanoseconds */
        public static function fromNanoseconds(int $nanoseconds): Duration
        {
        }

        /** @param int<0, max> $microseconds */
        public static function fromMicroseconds(int $microseconds): Duration
        {
        }

        /** @param int<0, max> $milliseconds */
        public static function fromMilliseconds(int $milliseconds): Duration
        {
        }

        /** @param int<0, max> $minutes */
        public static function fromMinutes(int $minutes): Duration
        {
        }

        /** @param int<0, max> $hours */
        public static function fromHours(int $hours): Duration
        {
        }

        /**
         * Reads whole hours, minutes and seconds, such as "PT1H30M".
         *
         * @throws TimeException For a fraction, a sign, or any days, weeks, months or years.
         */
        public static function fromIso8601DurationString(string $specification): Duration
        {
        }

        /** The same length with the other sign. */
        public function negate(): Duration
        {
        }

        /** The same length, never negative. */
        public function absolute(): Duration
        {
        }

        /** @throws TimeException If the sum is out of range. */
        public function add(Duration $duration): Duration
        {
        }

        /** @throws TimeException If the difference is out of range. */
        public function sub(Duration $duration): Duration
        {
        }

        /** @throws TimeException If the product is out of range. */
        public function multiplyBy(int $factor): Duration
        {
        }

        /**
         * Rounds towards zero.
         *
         * @throws \DivisionByZeroError
         */
        public function divideBy(int $divisor): Duration
        {
        }

        /** @return -1|0|1 */
        public static function compare(Duration $a, Duration $b): int
        {
        }
    }
}

namespace Io {
    /** The base of the exceptions in Io. */
    class IoException extends \Exception
    {
    }
}

namespace Io\Poll {
    /** The system call behind a context. */
    enum Backend
    {
        /** The best that this system has. */
        case Auto;
        case Poll;
        case Epoll;
        case Kqueue;
        case EventPorts;
        case WSAPoll;

        /** @return list<Backend> Without Auto. */
        public static function getAvailableBackends(): array
        {
        }

        /** Whether this system has the backend. */
        public function isAvailable(): bool
        {
        }

        /** False for a backend that is not available. */
        public function supportsEdgeTriggering(): bool
        {
        }
    }

    /** What a watcher waits for, and how it is reported. */
    enum Event
    {
        /** There is something to read, a connection to accept, or the end of the stream. */
        case Read;
        /** A write would not block. */
        case Write;
        /** Reported without being asked for. */
        case Error;
        /** Reported without being asked for. */
        case HangUp;
        /** The peer has shut down its writing half. Reported only on epoll, and only when asked for. */
        case ReadHangUp;
        /** Report once, then stay silent until the watcher's events are modified. */
        case OneShot;
        /** Report when readiness arises, not for as long as it lasts. Needs epoll or kqueue. */
        case EdgeTriggered;
    }

    /** Something to watch. Only the classes of extensions can implement it. */
    interface Handle
    {
    }

    /**
     * A set of watchers, and the call that waits for them.
     *
     * @template THandle of Handle The handles that it is given.
     * @template TData Their watchers' data.
     */
    final class Context
    {
        /**
         * @throws BackendUnavailableException
         * @throws FailedContextInitializationException
         */
        public function __construct(Backend $backend = Backend::Auto)
        {
        }

        /**
         * @template TAdded of THandle
         * @param TAdded $handle
         * @param non-empty-array<Event> $events
         * @param TData $data
         * @return Watcher<TAdded, TData>
         * @throws HandleAlreadyWatchedException If this context watches its descriptor.
         * @throws InvalidHandleException If it is closed or has no descriptor.
         * @throws FailedHandleAddException If the backend refuses it, as epoll does a regular file.
         */
        public function add(Handle $handle, array $events, mixed $data = null): Watcher
        {
        }

        /**
         * @param ?\Time\Duration $timeout Not negative; null waits without end.
         * @param ?int<1, 2147483647> $maxEvents The rest come in later calls; null is no limit.
         * @return list<Watcher<THandle, TData>>
         * @throws FailedPollWaitException With ERROR_INTERRUPTED if a signal arrives.
         */
        public function wait(?\Time\Duration $timeout = null, ?int $maxEvents = null): array
        {
        }

        /** Never Auto. */
        public function getBackend(): Backend
        {
        }
    }

    /**
     * One handle's registration in one context, made by Context::add().
     *
     * @template-covariant THandle of Handle
     * @template TData
     */
    final class Watcher
    {
        final private function __construct()
        {
        }

        /** @return THandle The handle that was added. */
        public function getHandle(): Handle
        {
        }

        /** @return non-empty-list<Event> */
        public function getWatchedEvents(): array
        {
        }

        /** @return list<Event> Those of the last wait() that returned this watcher. */
        public function getTriggeredEvents(): array
        {
        }

        /** @return TData The value that was stored with the watcher. */
        public function getData(): mixed
        {
        }

        /** Whether the event is among the triggered ones. */
        public function hasTriggered(Event $event): bool
        {
        }

        /** False once it is removed, its handle is closed or its context is gone. */
        public function isActive(): bool
        {
        }

        /**
         * Changes the events and, if $data is passed (null too), the data. It re-arms a one-shot.
         *
         * @param non-empty-array<Event> $events
         * @param TData $data
         * @throws InactiveWatcherException
         * @throws FailedWatcherModificationException
         */
        public function modify(array $events, mixed $data = null): void
        {
        }

        /**
         * @param non-empty-array<Event> $events
         * @throws InactiveWatcherException
         * @throws FailedWatcherModificationException
         */
        public function modifyEvents(array $events): void
        {
        }

        /**
         * @param TData $data
         * @throws InactiveWatcherException
         */
        public function modifyData(mixed $data): void
        {
        }

        /** @throws InactiveWatcherException If it was removed before or its context is gone, but not after a close. */
        public function remove(): void
        {
        }
    }

    /** The base of the exceptions in Io\Poll. */
    class PollException extends \Io\IoException
    {
    }

    /** The system refused. The code is one of the constants. */
    abstract class FailedPollOperationException extends PollException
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

    /** The system refused a new context. */
    class FailedContextInitializationException extends FailedPollOperationException
    {
    }

    /** The backend refused a handle or its events. */
    class FailedHandleAddException extends FailedPollOperationException
    {
    }

    /** The backend refused a watcher's new events. */
    class FailedWatcherModificationException extends FailedPollOperationException
    {
    }

    /** A wait failed, or a signal interrupted it. */
    class FailedPollWaitException extends FailedPollOperationException
    {
    }

    /** This system lacks the backend. */
    class BackendUnavailableException extends PollException
    {
    }

    /** The watcher is no longer active. */
    class InactiveWatcherException extends PollException
    {
    }

    /** The context already watches the handle's descriptor. */
    class HandleAlreadyWatchedException extends PollException
    {
    }

    /** The handle is closed, or has no descriptor. */
    class InvalidHandleException extends PollException
    {
    }
}
