--TEST--
The watchdog changes nothing for the program
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$handled = 0;
pcntl_signal(SIGUSR1, function () use (&$handled) {
    $handled++;
});
show_places('logged', in_turn(function () use (&$handled) {
    send(SIGUSR1);
    say('the call is not cut short', time_nanosleep(0, SLOW * 1000)); // sleep
    say('handlers that have run before the dispatch', $handled);
    pcntl_signal_dispatch();
    say('after it', $handled);
}));

pcntl_async_signals(true);
show_places('logged', in_turn(function () use (&$handled) {
    // The signal and the watchdog ask for the same interrupt.
    exec('sleep 0.4; kill -USR1 ' . getmypid()); // exec
    say('an asynchronous handler runs at once', $handled);
}));

// With the signal blocked here, only the watchdog's thread could take it.
pcntl_sigprocmask(SIG_BLOCK, [SIGUSR2]);
send(SIGUSR2);
usleep(50_000);
pcntl_signal(SIGUSR2, fn () => print "the signal has waited for this thread\n");
pcntl_sigprocmask(SIG_UNBLOCK, [SIGUSR2]);

run_code('($context = context())->wait(0); set_time_limit(1); while (true);', options: [
    '-d', 'poll.slow_turn_ms=100', '-d', 'error_log=' . ini_get('error_log'), '-d', 'display_errors=1',
    '-d', 'fatal_error_backtraces=0',
]);
say('an endless loop is logged once', substr_count(take_log(), 'has blocked'));
?>
--EXPECTF--
the call is not cut short: true
handlers that have run before the dispatch: 0
after it: 1
logged: ["sleep"]
an asynchronous handler runs at once: 2
logged: ["exec"]
the signal has waited for this thread

Fatal error: Maximum execution time of 1 second exceeded in Command line code on line 1
ended by 255
an endless loop is logged once: 1
