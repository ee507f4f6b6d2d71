--TEST--
A context that is not in use keeps no client from a listener, and catches no signal in a child that accepts
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('pcntl', 'posix');
need_no_valgrind();
?>
--INI--
error_log=/dev/null
--FILE--
<?php
require __DIR__ . '/../inc/listeners.php';

[$listener, $address] = listener();
$visitors = array_map(fn () => stream_socket_client($address), range(1, 20));
watch($idle = context(), $listener);
$idle->add(new SignalHandle([SIGTERM]), POLL_EVENT_READ);
say('a child that accepts', reap(in_child(fn () => accept($listener) && posix_kill(getmypid(), SIGTERM))));

posix_setrlimit(POSIX_RLIMIT_NOFILE, 80, 80);
watch($live = context(), $listener);
$leaveFree = function (int $count) use (&$files) {
    for ($files = []; $file = @fopen('/dev/null', 'r'); $files[] = $file) {
    }
    array_splice($files, 0, $count);
};
foreach (['first', 'second'] as $shortage) {
    $leaveFree(30);
    $live->wait(PATIENCE);
    $leaveFree(5);
    say("the accept after a report, in the $shortage shortage", (bool) $clients[] = accept($listener));
    expect_quiet('then', $live);
}

$idle = $live = $files = null;
watch($past = context(), $listener)->remove();
$leaveFree(8);
for ($taken = $reports = 0; $taken < 5 && $reports < 100; $reports++) {
    $read = [$listener];
    stream_select($read, $none, $none, PATIENCE / 1000) && ($clients[] = accept($listener)) && $taken++;
}
say('one that is selected now', ['taken' => $taken, 'reports' => $reports]);
?>
--EXPECT--
a child that accepts: "signal 15"
the accept after a report, in the first shortage: true
then: quiet
the accept after a report, in the second shortage: true
then: quiet
one that is selected now: {"taken":5,"reports":6}
