<?php

// usage: waits.php CROWD
// The calls that take time or fail in the kernel, above so many open files. Needs no extension of ours.

require __DIR__ . '/../inc/helpers.php';

for ($crowd = []; count($crowd) < $argv[1]; $crowd[] = fopen('/dev/null', 'r'));
set_error_handler(fn ($level, $message) => print preg_replace('/max_fd=\d+/', 'max_fd', $message) . "\n");
pcntl_signal(SIGUSR1, fn () => null);

/** Forks a child that does this every 20 ms until it is killed. */
$meanwhile = fn (Closure $action) => in_child(function () use ($action) {
    for ($left = PATIENCE; $left > 0; $left -= 20) {
        usleep(20_000);
        $action();
    }
});
$stop = fn (int $pid) => posix_kill($pid, SIGKILL) && reap($pid);

foreach (['stream_select' => fn ($stream) => $stream, 'socket_select' => 'socket_import_stream'] as $select => $entry) {
    if (!function_exists($select)) {
        continue;
    }
    [$near, $far] = pair();
    $read = [$entry($near)];
    $took = elapsed(fn () => say('timeout', [$select($read, $none, $none, 0, 30_000), $read]));
    say('it has waited', $took >= 30);

    $child = $meanwhile(fn () => posix_kill(posix_getppid(), SIGUSR1));
    $read = ['kept' => $entry($near)];
    say('interrupted', [$select($read, $none, $none, 20), array_keys($read)]);
    $stop($child);

    $child = $meanwhile(fn () => fwrite($far, 'x'));
    say('no timeout', [$select($read, $none, $none, null), array_keys($read)]);
    say('more microseconds than a second has', $select($read, $none, $none, 0, 5_000_000));
    $stop($child);

    fclose($far);
    $except = [$entry($near)];
    $took = elapsed(fn () => say('a hang-up is no exception', $select($none, $none, $except, 0, 30_000)));
    say('it has waited', $took >= 30);
}

if (extension_loaded('sockets')) {
    [$near, $far] = pair();
    $read = [socket_import_stream($near), socket_import_stream($far)];
    fclose($near);
    say('a closed number', [socket_select($read, $none, $none, 0), count($read), socket_last_error()]);
}
