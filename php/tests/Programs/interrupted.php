<?php

// usage: interrupted.php LIBRARY BACKEND
// A loop adds and cancels timers and listeners, while a storm of signals has an asynchronous handler do the same.
// Afterwards exactly those callbacks must run that were not cancelled.

use Poll\Tests\Support\AnyLoop;

require 'vendor/autoload.php';

$loop = new AnyLoop($argv[1], $argv[2]);
$pairs = array_map(fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0), range(0, 3));
$state = (object) ['interrupts' => 0, 'timers' => [[], []], 'streams' => [[], []], 'awaited' => 0, 'calm' => false];

// Side 0 is the loop's and writes, side 1 is the handler's and reads. They share the streams and the loop's tables.
$churn = function ($side) use ($loop, $pairs, $state) {
    $slot = mt_rand(0, 15);
    ($state->timers[$side][$slot] ?? fn () => null)();
    $state->timers[$side][$slot] = $loop->after(3600, fn () => exit('A timer was early'));
    $earliest = hrtime(true) + ($delay = mt_rand(0, 2000) * 1000);
    $state->awaited++;
    $loop->after($delay / 1e9, function () use ($earliest, $state) {
        hrtime(true) >= $earliest || exit('A timer was early');
        $state->awaited--;
    });

    $index = mt_rand(0, 3);
    if ($cancel = $state->streams[$side][$index] ?? null) {
        unset($state->streams[$side][$index]);
        $cancel();
    } else {
        $listener = function ($cancel) use ($side, $index, $state) {
            if ($state->calm) {
                unset($state->streams[$side][$index]);
                $cancel();
            }
        };
        $state->streams[$side][$index] = $loop->{$side ? 'onReadable' : 'onWritable'}($pairs[$index][0], $listener);
    }
};

// Loads the classes, which a handler must not interrupt.
$loop->after(0.001, fn () => null);
$loop->onWritable($pairs[0][0], fn ($cancel) => $cancel());
$loop->run();

pcntl_async_signals(true);
pcntl_signal(SIGUSR1, function () use ($churn, $state) {
    $state->interrupts++;
    $state->calm || $churn(1);
});
$parent = getmypid();
if (!$storm = pcntl_fork()) {
    for ($end = time() + 60; time() < $end && posix_getppid() === $parent; usleep(30)) {
        posix_kill($parent, SIGUSR1);
    }
    exit;
}

$loop->every(0, function ($cancel) use ($churn, $state, $storm, $pairs) {
    array_map($churn, [0, 0, 0, 0, 0]);
    if ($state->interrupts > 4000) {
        $state->calm = true;
        posix_kill($storm, SIGKILL);
        array_map('call_user_func', [$cancel, ...$state->timers[0], ...$state->timers[1]]);
        array_map(fn ($pair) => fwrite($pair[1], 'x'), $pairs);
        pcntl_alarm(20);
    }
});
$loop->run();
echo !$state->awaited && $state->streams === [[], []] ? "consistent\n" : print_r($state, true);
