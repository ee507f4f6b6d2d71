<?php

// Runs under strace. Each round reads one message as ReactPHP and AMPHP do.

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/strace.php';

[$stream, $peer] = tcp_pair();
stream_set_blocking($stream, false);
stream_set_read_buffer($stream, 0);
watch($context = context(), $stream);
$round = function () use ($context, $stream, $peer): int {
    fwrite($peer, 'x');
    $context->wait(PATIENCE);
    return strlen(stream_get_contents($stream, 4 << 20));
};
foreach (['on' => '1', 'off' => '0'] as $label => $setting) {
    ini_set('poll.fast_reads', $setting);
    $before = memory_get_peak_usage();
    measure($label, $round);
    $setting && say('takes the length in memory', memory_get_peak_usage() - $before > 1 << 20);
}
