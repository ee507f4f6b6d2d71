<?php

// Runs under strace. The turns of three kinds of server, beside timers and the slots of connections that have gone.

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/strace.php';

const ROUNDS = 4;

$limit = posix_getrlimit();
posix_setrlimit(POSIX_RLIMIT_NOFILE, 5200, (int) $limit['hard openfiles']);

foreach ([50, 5000] as $size) {
    // Both ends of each pair are members, and each writes for the other.
    $context = context();
    for ($streams = []; count($streams) < $size;) {
        array_push($streams, ...stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0));
    }
    $members = array_map(fn ($stream) => watch($context, $stream), $streams);
    $addTimer = fn () => $context->add(new TimerHandle(3_600_000), POLL_EVENT_READ);
    [$timers, $gone] = [array_map($addTimer, $members), array_map($addTimer, range(1, 2000))];
    $context->wait(0);
    array_map(fn ($watcher) => $watcher->remove(), $gone);

    /** Has some members send a message, and answers each with a call. */
    $serve = function (int $round, int $senders, Closure $answer) use ($context, $streams, $size): int {
        foreach (range(1, $senders) as $offset) {
            fwrite($streams[($round * 7 + $offset) % $size], 'x');
        }
        foreach ($ready = $context->wait(PATIENCE) as $watcher) {
            fread($watcher->getHandle()->getStream(), 1);
            $answer($watcher);
        }
        return count($ready);
    };
    $flush = function () use ($context): int {
        return count(array_map(fn ($watcher) => $watcher->modifyEvents(POLL_EVENT_READ), $context->wait(PATIENCE)));
    };
    $askToWrite = fn ($watcher) => $watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_WRITE);

    measure("replies among $size", fn ($round) => $serve($round, 40, $askToWrite) + $flush(), ROUNDS);
    $readWithTimeout = function ($watcher) use (&$timers, $addTimer) {
        array_pop($timers)->remove();
        $timers[] = $addTimer();
        $watcher->modifyEvents(0);
        $watcher->modifyEvents(POLL_EVENT_READ);
    };
    measure("timeouts among $size", fn ($round) => $serve($round, 40, $readWithTimeout), ROUNDS);
    $broadcast = fn () => array_map($askToWrite, $members);
    measure("broadcasts to $size", fn ($round) => $serve($round, 1, $broadcast) + $flush(), ROUNDS);
}
