--TEST--
poll.slow_turn_ms is off by default, has a thread only while it is on, and refuses other values
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('/proc');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$threads = fn () => count(glob('/proc/self/task/*'));
/** A thread that has been joined stays listed for a moment. */
$has_one_thread = function () use ($threads) {
    for ($end = time() + 20; $threads() > 1 && time() < $end; usleep(1000));
    return $threads() === 1;
};
ini_restore('poll.slow_turn_ms');
($context = context())->wait(0);
say('default', [ini_get('poll.slow_turn_ms'), $threads()]);

ini_set('poll.slow_turn_ms', '60000');
$context->wait(0);
say('on', $threads());
usleep(50_000);
ini_set('poll.slow_turn_ms', ' 100 ');
usleep(SLOW); // lowered
ini_set('poll.slow_turn_ms', '60000');
$context->wait(0);
usleep(SLOW);
ini_set('poll.slow_turn_ms', '');
say('off again', $has_one_thread());
show_places('logged', take_log());

ini_set('log_errors', '0');
foreach (['100ms', '-1', '1.5', '1e3', 'on', '4294967296', "1\n2"] as $value) {
    set_error_handler(fn ($level, $message) => print "$message\n");
    ini_set('poll.slow_turn_ms', $value) === false or print "$value was taken\n";
}
run_code('say("in php.ini", ini_get("poll.slow_turn_ms"));', options: [
    '-d', 'poll.slow_turn_ms=1s', '-d', 'display_errors=1', '-d', 'display_startup_errors=1', '-d', 'log_errors=0',
]);
?>
--EXPECTF--
default: ["0",1]
on: 2
off again: true
logged: ["lowered"]
poll.slow_turn_ms must be a whole number of milliseconds up to 4294967295, or 0 for off, but is "100ms"
%s but is "-1"
%s but is "1.5"
%s but is "1e3"
%s but is "on"
%s but is "4294967296"
%s but is "1\n2"

Warning: poll.slow_turn_ms must be %s but is "1s" in Unknown on line 0
in php.ini: "0"
