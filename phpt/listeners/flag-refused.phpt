--TEST--
Workers share a listener as any other descriptor where the kernel refuses exclusive wake-ups
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_backend(PollBackend::Epoll);
need_extensions('pcntl', 'posix');
need_program('cc');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/handles.php';

run_code('
    require ' . var_export(__DIR__ . '/../inc/listeners.php', true) . ';
    [$listener, $address] = listener();
    warm_up($address, $pids = workers(3, $listener));
    $served = !array_diff(visits(20, $address, $pids), $pids);
    $before = sleeps(...$pids);
    usleep(700_000);
    say("workers", [exclusive(...$pids), "served" => $served, "sleep on" => sleeps(...$pids) === $before]);
', refusing_by_argument(22, $proof = scratch_directory() . '/refused'));
say('it was asked for', file_exists($proof));
?>
--EXPECT--
workers: {"0":0,"served":true,"sleep on":true}
it was asked for: true
