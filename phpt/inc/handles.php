<?php

// For the tests of signals, processes and file changes.

// phpcs:disable PSR1.Files.SideEffects
require_once __DIR__ . '/helpers.php';

/** Sends a signal, by default to this process, which has had it when the call returns. */
function send(int $signal, ?int $pid = null): void
{
    $pid ??= getmypid();
    function_exists('posix_kill') ? posix_kill($pid, $signal) : exec("kill -$signal $pid");
}

/** Sends this process a signal a moment from now. Keep the result until it has come. */
function send_soon(int $signal)
{
    return proc_open("sleep 0.2; kill -$signal " . getmypid(), [], $pipes);
}

function signal_name(int $signal): string
{
    return array_search($signal, (new ReflectionClass(SignalHandle::class))->getConstants(), true);
}

/** Drains a handle, and prints the signals by name. */
function show_signals(string $label, SignalHandle $handle): void
{
    echo "$label: [", implode(', ', array_map('signal_name', $handle->getDelivered())), "]\n";
}

/** A process that exits with this code once the returned pipe is closed, as [process, pipe]. */
function held_process(int $code = 0): array
{
    return [proc_open(['sh', '-c', "read line; exit $code"], [['pipe', 'r']], $pipes), $pipes[0]];
}

/** Waits for a report through interruptions: under strace, even an ignored SIGCHLD is one. */
function await(PollContext $context): array
{
    $deadline = hrtime(true) + PATIENCE * 1e6;
    do {
        $ready = $context->wait(PATIENCE);
    } while (!$ready && hrtime(true) < $deadline);
    return $ready;
}

/** Waits, without reaping, until the process has ended. */
function await_end($process): ProcessHandle
{
    $context = context();
    $context->add($handle = ProcessHandle::fromProcess($process), POLL_EVENT_READ);
    await($context) or throw new RuntimeException('the process is still running');
    return $handle;
}

/** Runs code in a new PHP that has these helpers, and prints how it ended unless it succeeded. */
function run_code(string $code, array $wrapper = [], array $options = []): void
{
    $command = [...$wrapper, PHP_BINARY, ...$options, '-r', 'require ' . var_export(__FILE__, true) . "; $code"];
    // A thread-safe PHP's chdir() does not reach the system.
    $process = proc_open($command, [1 => ['pipe', 'w']], $pipes, getcwd() ?: null);
    echo stream_get_contents($pipes[1]);
    $end = await_end($process);
    if ($end->getExitCode() !== 0) {
        echo 'ended by ', $end->getTermSignal() ? signal_name($end->getTermSignal()) : $end->getExitCode(), "\n";
    }
}

/** A wrapper for run_code() under which a system call fails. */
function refusing(string $call, string $errno): array
{
    return ['strace', '-o', '/dev/null', '-e', "trace=$call", '-e', "inject=$call:error=$errno"];
}

/** An empty directory, which is removed when this process ends. */
function scratch_directory(): string
{
    $directory = realpath(sys_get_temp_dir()) . '/poll-' . bin2hex(random_bytes(8));
    mkdir($directory);
    $owner = getmypid();
    register_shutdown_function(fn () => getmypid() === $owner && exec('rm -rf ' . escapeshellarg($directory)));
    return $directory;
}

/** Drains a handle, and prints the changes as "CREATED name". */
function show_changes(string $label, FileWatchHandle $handle): void
{
    $names = array_flip((new ReflectionClass(FileWatchHandle::class))->getConstants());
    $items = array_map(fn ($change) => trim("{$names[$change['change']]} {$change['name']}"), $handle->getChanges());
    echo "$label: [", implode(', ', $items), "]\n";
}

/** How many descriptors are open. */
function open_descriptors(): int
{
    return count(scandir('/dev/fd'));
}

/** A handle of each kind that is not ready, by name. */
function idle_handles($process, string $directory): array
{
    return [
        'timer' => new TimerHandle(3600000),
        'signal' => new SignalHandle([SignalHandle::SIGUSR1]),
        'process' => ProcessHandle::fromProcess($process),
        'notify' => new NotifyHandle(),
        'file' => new FileWatchHandle($directory, FileWatchHandle::CREATED),
    ];
}

/** A wrapper for run_code(), under which the calls in refusals.c fail. They make the file $proof. */
function refusing_by_argument(int $errno, string $proof): array
{
    static $library;
    if (!$library) {
        $library = scratch_directory() . '/refusals.so';
        proc_close(proc_open(['cc', '-shared', '-fPIC', '-o', $library, __DIR__ . '/refusals.c'], [], $pipes));
    }
    return ['env', "LD_PRELOAD=$library", "REFUSAL=$errno", "REFUSED=$proof"];
}
