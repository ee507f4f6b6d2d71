<?php

// usage: random-program.php LOOP-CLASS SEED
// Prints every call and result of a program whose callbacks use the loop at random. No step depends on the clock:
// a timer is due at once or never.

use Workerman\Events\EventInterface as Flags;

require 'vendor/autoload.php';
require __DIR__ . '/autoload.php';

mt_srand((int) $argv[2]);
$loop = new $argv[1]();
$pairs = array_map(fn () => stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0), range(0, 4));
array_map(fn ($pair) => stream_set_blocking($pair[0], false), $pairs);
// As in Workerman. While one stream has buffered bytes, stream_select() reports no other.
array_map(fn ($pair) => stream_set_read_buffer($pair[0], 0), $pairs);
$signals = [SIGUSR1, SIGUSR2];
array_map(fn ($signal) => pcntl_signal($signal, SIG_IGN), $signals);
[$steps, $lastTimer] = [0, 0];

$pick = fn (array $choices) => $choices[array_rand($choices)];
$ends = array_column($pairs, 0);
$callback = function ($name) use (&$act, &$steps, $ends) {
    return function (...$arguments) use ($name, &$act, $steps, $ends) {
        $shown = array_map(fn ($value) => is_resource($value) ? array_search($value, $ends) : $value, $arguments);
        echo "$name of step $steps ", json_encode($shown), "\n";
        $act($name === 'signal');
    };
};
$addTimer = function ($flag) use ($loop, $pick, $callback, &$lastTimer) {
    return $lastTimer = $loop->add($pick([0, '0', 0.0, 1000]), $flag, $callback('timer'), $pick([[], [1, 2], 3, null]));
};
$actions = [
    'add stream' => fn () => $loop->add($pick($pairs)[0], $pick([1, 1, 1, 2]), $callback('stream'), ['unused']),
    'delete stream' => fn () => $loop->del($pick($pairs)[0], $pick([1, 2, 2, 3])),
    'write' => fn () => fwrite($pick($pairs)[1], 'ab'),
    'read' => fn () => fread($pick($pairs)[0], $pick([1, 100])),
    'delay' => fn () => $addTimer(Flags::EV_TIMER_ONCE),
    'repeat' => fn () => mt_rand(0, 3) ? null : $addTimer(Flags::EV_TIMER),
    'delete timer' => function () use ($loop, $pick, &$lastTimer) {
        $id = $lastTimer - mt_rand(-1, 4);

        return $loop->del($pick([$id, "$id", null]), $pick([8, 16]));
    },
    'clear timers' => fn () => mt_rand(0, 5) ? null : [$loop->clearAllTimer()],
    'count timers' => fn () => $loop->getTimerCount(),
    'add signal' => fn () => $loop->add($pick($signals), Flags::EV_SIGNAL, $callback('signal')),
    'delete signal' => fn () => mt_rand(0, 2) ? null : $loop->del($pick($signals), Flags::EV_SIGNAL),
    'raise' => fn () => posix_kill(getmypid(), $pick($signals)),
    'unknown flag' => fn () => [$loop->add(1, 99, 'printf'), $loop->del(1, 99)],
    'destroy' => fn () => $loop->destroy(),
];
$act = function ($isInHandler) use ($actions, $pick, &$steps) {
    for ($count = mt_rand(1, 3); $count--;) {
        // Select orders its timers by the microsecond.
        usleep(5);
        // Setting a handler unblocks its signal. If that comes while a handler runs, pcntl holds it back.
        $name = $pick(array_diff(array_keys($actions), $isInHandler ? ['add signal'] : []));
        echo "  $name: ", json_encode($actions[$name]()), "\n";
        usleep(5);
    }
    ++$steps < 400 || exit("end\n");
};

// A stream that is always ready keeps the turns coming, whatever becomes of the timers.
$alwaysReady = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$loop->add($alwaysReady[0], Flags::EV_WRITE, $callback('always'));
$loop->loop();
