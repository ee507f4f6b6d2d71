<?php

// Each thread has its own setting and its own watchdog, which ends with the request.

require __DIR__ . '/../../check.php';
require __DIR__ . '/../meet.php';

ini_set('error_log', $log = getenv('SCRATCH') . '/log-' . REQUEST . '-' . THREAD);
$isBlocking = THREAD === REQUEST % 2;
ini_set('poll.slow_turn_ms', $isBlocking ? '5' : '600000');
touch($log);
$context = new PollContext();

meet();
$context->wait(0);
for ($end = time() + 60; $isBlocking && !filesize($log) && time() < $end; clearstatcache()) {
    usleep(10_000);
}
meet();
same((int) $isBlocking, substr_count(file_get_contents($log), 'has blocked its loop'), 'entries');
