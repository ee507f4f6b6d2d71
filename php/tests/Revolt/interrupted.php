<?php

// A storm of signals has an asynchronous handler use the driver at any instruction of the program's own use of it.
// usage: interrupted.php FIRST-SEED COUNT

use Poll\Revolt\PollDriver;

require 'vendor/autoload.php';

[, $first, $count] = $argv;
pcntl_async_signals(true);
pcntl_signal(SIGUSR1, SIG_IGN);
[$interruptions, $parent] = [0, getmypid()];
if (!$storm = pcntl_fork()) {
    for (; posix_getppid() === $parent; usleep(mt_rand(0, 30))) {
        posix_kill($parent, SIGUSR1);
    }
    exit;
}
for ($seed = (int) $first; $seed < $first + $count || $interruptions < 50 * $count; $seed++) {
    mt_srand($seed);
    $driver = new PollDriver();
    [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    fwrite($far, 'always readable');
    $notify = new NotifyHandle();
    $notify->notify();
    $owed = $recent = [];
    $turns = 60;

    // Each callback must run, unless it is cancelled; and then the loop must end.
    $act = function () use ($driver, $near, $notify, &$owed, &$recent, &$turns, &$act) {
        $id = $recent ? $recent[max(0, count($recent) - mt_rand(1, 3))] : '';
        $callback = function ($id) use ($driver, &$owed, &$act) {
            $driver->cancel($id);
            unset($owed[$id]);
            $act();
            $act();
        };
        try {
            $added = match ($turns-- > 0 ? mt_rand(0, 12) : -1) {
                0, 1 => $driver->delay(mt_rand(0, 3) / 1e4, $callback),
                2 => $driver->repeat(0, $callback),
                3 => $driver->defer($callback),
                4 => $driver->onReadable($near, $callback),
                5 => $driver->onWritable($near, $callback),
                6 => $driver->onHandle(mt_rand(0, 1) ? $notify : new TimerHandle(0), $callback),
                7 => $driver->cancel($driver->delay(3600, $callback)),
                8 => $driver->queue(function () use ($driver, &$owed) {
                    $suspension = $driver->getSuspension();
                    $owed[$key = spl_object_id($suspension)] = true;
                    $driver->defer(fn () => $suspension->resume());
                    $suspension->suspend();
                    unset($owed[$key]);
                }),
                9 => $driver->enable($driver->disable($id)),
                10 => $driver->reference($driver->unreference($id)),
                11, 12 => (function () use ($driver, $id, &$owed) {
                    $driver->cancel($id);
                    unset($owed[$id]);
                })(),
                default => null,
            };
            if ($added !== null && $added !== $id) {
                $owed[$recent[] = $added] = true;
            }
        } catch (Revolt\EventLoop\InvalidCallbackError) {
            // It has run, or was cancelled.
        }
    };

    $handler = function () use ($act, &$turns, &$interruptions) {
        $interruptions += (int) ($turns > 0);
        $act();
    };
    // The first round loads the classes, which a handler must not interrupt.
    $seed > $first && pcntl_signal(SIGUSR1, $handler);
    pcntl_alarm(60);
    while ($turns > 0) {
        $act();
        $driver->run();
    }
    $driver->run();

    if ($owed || $driver->getIdentifiers()) {
        exit("Seed $seed has left " . json_encode([$owed, $driver->getIdentifiers()]));
    }
    // If the driver still holds the stream, its peer sees no end.
    $act = $handler = $near = null;
    pcntl_signal(SIGUSR1, SIG_IGN);
    stream_set_blocking($far, false);
    if (!@feof($far)) {
        exit("Seed $seed has kept the stream");
    }
}
posix_kill($storm, SIGKILL);
echo 'whole';
