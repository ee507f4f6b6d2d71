<?php

/**
 * The handles for timers, signals, processes, notifications and file changes, for IDEs and static analysers.
 * Never load this file. On PHP 8.6 the classes do not implement Io\Poll\Handle.
 */

declare(strict_types=1);

// phpcs:disable PSR1.Classes.ClassDeclaration

/** Ready after a delay that counts from add(), once or periodically. */
final class TimerHandle extends PollHandle implements Io\Poll\Handle
{
    /**
     * @param Time\Duration|int $timeout An int is milliseconds.
     * @throws ValueError If the timeout is negative, or zero for a periodic timer.
     */
    public function __construct(Time\Duration|int $timeout, bool $periodic = false)
    {
    }

    /** Whether it repeats. */
    public function isPeriodic(): bool
    {
    }

    /** How many periods the last report covered; 0 before the first. */
    public function getExpirations(): int
    {
    }

    /**
     * Counts anew in each context where it is active, and withdraws its report from the batch in hand.
     *
     * @param Time\Duration|int|null $timeout Replaces the timeout. An int is milliseconds.
     * @return bool False if it is active nowhere.
     * @throws ValueError If the timeout is negative, or zero for a periodic timer.
     */
    public function restart(Time\Duration|int|null $timeout = null): bool
    {
    }

    /** @return array<string, mixed> What it watches. */
    public function __debugInfo(): array
    {
    }
}

/** Catches signals while it is watched, and is ready until they are drained. The numbers here are Linux's. */
final class SignalHandle extends PollHandle implements Io\Poll\Handle
{
    public const SIGHUP = 1;
    public const SIGINT = 2;
    public const SIGQUIT = 3;
    public const SIGABRT = 6;
    public const SIGUSR1 = 10;
    public const SIGUSR2 = 12;
    public const SIGPIPE = 13;
    public const SIGALRM = 14;
    public const SIGTERM = 15;
    public const SIGCHLD = 17;
    public const SIGCONT = 18;
    public const SIGTSTP = 20;
    public const SIGTTIN = 21;
    public const SIGTTOU = 22;
    public const SIGURG = 23;
    public const SIGXCPU = 24;
    public const SIGXFSZ = 25;
    public const SIGVTALRM = 26;
    public const SIGWINCH = 28;
    public const SIGIO = 29;

    /**
     * @param array<int> $signals
     * @param bool $exclusive Keeps the signals from an earlier handler, which otherwise runs too.
     * @throws ValueError If there is none, or one cannot be caught, reports a crash or is PHP's timeout signal.
     * @throws PollException If this system has no signals, or no descriptor is left.
     */
    public function __construct(array $signals, bool $exclusive = false)
    {
    }

    /**
     * Adds a signal, which takes no descriptor. One that it has is taken back from a later pcntl_signal().
     *
     * @throws ValueError If the constructor would refuse it.
     */
    public function addSignal(int $signal): void
    {
    }

    /** Takes a signal out, even the last. Those that have come stay in getDelivered(). */
    public function removeSignal(int $signal): void
    {
    }

    /** @return list<int> Each once, in the order first given. */
    public function getSignals(): array
    {
    }

    /** @return list<int> The signals that came since the last call, oldest first. */
    public function getDelivered(): array
    {
    }

    /** @return array<string, mixed> What it watches. */
    public function __debugInfo(): array
    {
    }
}

/** Reported once, when a process has ended. It never reaps the process. */
final class ProcessHandle extends PollHandle implements Io\Poll\Handle
{
    /** @throws PollException If there is no such process, or no descriptor is left. */
    public function __construct(int $pid)
    {
    }

    /**
     * @param resource $process From proc_open().
     * @throws PollException If no descriptor is left.
     */
    public static function fromProcess($process): ProcessHandle
    {
    }

    /** The id of the process. */
    public function getPid(): int
    {
    }

    /** Null while it runs, if a signal ended it, or if the system does not tell. */
    public function getExitCode(): ?int
    {
    }

    /** Null while it runs, if it exited, or if the system does not tell. */
    public function getTermSignal(): ?int
    {
    }

    /** @return array<string, mixed> What it watches. */
    public function __debugInfo(): array
    {
    }
}

/** Ready from notify() until clear(). */
final class NotifyHandle extends PollHandle implements Io\Poll\Handle
{
    /** @throws PollException If no descriptor is left. */
    public function __construct()
    {
    }

    /** Never blocks. */
    public function notify(): void
    {
    }

    /** Makes the handle idle until the next notify(). */
    public function clear(): void
    {
    }

    /** A number for notifyToken() that no other handle of this process has had or will have. */
    public function getToken(): int
    {
    }

    /** Notifies a handle from any thread of this process. False if the handle is gone. */
    public static function notifyToken(int $token): bool
    {
    }

    /** @return array<string, mixed> What it watches. */
    public function __debugInfo(): array
    {
    }
}

/** Ready while changes to one file, a directory's entries or a whole tree wait to be drained. */
final class FileWatchHandle extends PollHandle implements Io\Poll\Handle
{
    public const CREATED = 1;
    /** The contents, times, mode or owner changed. */
    public const MODIFIED = 2;
    /** A file that was open for writing was closed. */
    public const CLOSE_WRITE = 4;
    public const MOVED_IN = 8;
    public const MOVED_OUT = 16;
    public const DELETED = 32;
    /** Changes were lost. Reported without being asked for. */
    public const OVERFLOW = 64;
    /** Every change that this system can tell. */
    public const ALL = 63;

    /**
     * @param string $path A directory, or a file that need not exist in a directory that does.
     * @param bool $recursive Watches all below the directory too. Symbolic links in it are not followed.
     * @param array<string> $exclude Names of directories that a tree does not enter, at any depth.
     * @throws PollException If the directory is missing or outside open_basedir, a limit is reached,
     *     or this system cannot tell one of the changes.
     * @throws ValueError If the path is empty or has a NUL byte, the mask has unknown bits or no change,
     *     or an excluded name is a path.
     */
    public function __construct(
        string $path,
        int $changes = FileWatchHandle::ALL,
        bool $recursive = false,
        array $exclude = [],
    ) {
    }

    /** @return list<array{name: string, change: int}> The changes since the last call, oldest first. */
    public function getChanges(): array
    {
    }

    /** @return array<string, mixed> What it watches. */
    public function __debugInfo(): array
    {
    }
}
