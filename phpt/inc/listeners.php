<?php

// Listeners of every kind behind one face, and the processes around them.

// phpcs:disable PSR1.Files.SideEffects
require_once __DIR__ . '/handles.php';

/** A non-blocking listener: 'tcp' or 'unix', as a 'stream' or a 'Socket'. Returns it and its address. */
function listener(string $transport = 'tcp', string $type = 'stream'): array
{
    $where = $transport === 'tcp' ? '127.0.0.1:0' : scratch_directory() . '/listener';
    $options = stream_context_create(['socket' => ['backlog' => 512]]);
    $stream = stream_socket_server("$transport://$where", context: $options);
    stream_set_blocking($stream, false);
    $listener = $type === 'stream' ? $stream : socket_import_stream($stream);
    return [$listener, "$transport://" . stream_socket_get_name($stream, false)];
}

function handle_of($socket): object
{
    return $socket instanceof Socket ? new SocketPollHandle($socket) : new StreamPollHandle($socket);
}

/** A client, or false if none waits. */
function accept($listener)
{
    return $listener instanceof Socket ? socket_accept($listener) : @stream_socket_accept($listener, 0);
}

function greet($client, string $text): void
{
    $client instanceof Socket ? socket_write($client, $text) : fwrite($client, $text);
}

/** Forks a process that runs the call, and ends with this script at the latest. Returns its ID. */
function background(callable $call): int
{
    $pid = in_child(function () use ($call) {
        pcntl_alarm(3 * PATIENCE / 1000);
        $call();
        posix_kill(getmypid(), SIGKILL);
    });
    // The alarm would not end one that is stopped. Only its parent finds it still running.
    register_shutdown_function(fn () => pcntl_waitpid($pid, $status, WNOHANG) === 0 && end_all($pid));
    return $pid;
}

function end_all(int ...$pids): void
{
    foreach ($pids as $pid) {
        posix_kill($pid, SIGKILL);
        reap($pid);
    }
}

/** How often these processes have gone to sleep. */
function sleeps(int ...$pids): int
{
    $count = fn ($pid) => (int) explode("\nvoluntary_ctxt_switches:", file_get_contents("/proc/$pid/status"))[1];
    return array_sum(array_map($count, $pids));
}

/** Returns once all of these processes sleep. */
function await_sleep(int ...$pids): void
{
    foreach ($pids as $pid) {
        while (!str_contains(file_get_contents("/proc/$pid/stat"), ') S ')) {
            usleep(100);
        }
    }
}

/**
 * Forks workers that greet each client with their ID, and watch it until it leaves. $before runs ahead of each accept.
 * The context is their own, unless one is given.
 */
function workers(int $count, $listener, ?PollContext $inherited = null, ?Closure $before = null, int $flags = 0): array
{
    $work = function () use ($listener, $inherited, $before, $flags) {
        $context = $inherited ?? context();
        $inherited ?? $context->add(handle_of($listener), POLL_EVENT_READ | $flags, 'listener');
        while (true) {
            foreach ($context->wait() as $watcher) {
                if ($watcher->getData() !== 'listener') {
                    $watcher->remove();
                } elseif ((!$before || $before($watcher)) && $client = accept($listener)) {
                    greet($client, getmypid() . "\n");
                    $context->add(handle_of($client), POLL_EVENT_READ);
                    unset($client);
                }
                if ($watcher->getData() === 'listener' && $flags & POLL_EVENT_ONESHOT) {
                    $context->add(handle_of($listener), POLL_EVENT_READ | $flags, 'listener');
                }
            }
        }
    };
    await_sleep(...$pids = array_map(fn () => background($work), range(1, $count)));
    return $pids;
}

/** Clients come one by one, each while all workers are idle, and stay. Returns the IDs of their workers. */
function visits(int $count, string $address, array $pids): array
{
    for ($ids = []; count($ids) < $count; await_sleep(...$pids)) {
        stream_set_timeout($GLOBALS['visitors'][] = $client = stream_socket_client($address), PATIENCE / 1000);
        $ids[] = (int) fgets($client);
    }
    return $ids;
}

/** Has clients come until each worker has had some, and so knows of the others. */
function warm_up(string $address, array $pids): void
{
    foreach ([...$pids, ...$pids] as $pid) {
        $others = array_diff($pids, [$pid]);
        array_map(fn ($other) => posix_kill($other, SIGSTOP) && pcntl_waitpid($other, $status, WUNTRACED), $others);
        visits(2, $address, [$pid]);
        array_map(fn ($other) => posix_kill($other, SIGCONT), $others);
        await_sleep(...$pids);
    }
}

/** How many of these processes have the listener in an epoll set with exclusive wake-ups. */
function exclusive(int ...$pids): int
{
    $info = fn ($pid) => implode(array_map(fn ($file) => @file_get_contents($file), glob("/proc/$pid/fdinfo/*")));
    return count(preg_grep('/^tfd:.* events: +1000001/m', array_map($info, $pids)));
}
