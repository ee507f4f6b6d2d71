<?php

// phpcs:disable PSR1.Files.SideEffects
require_once __DIR__ . '/../inc/handles.php';

/** In microseconds: long enough for the watchdog to run on a busy machine, with the limit below. */
const SLOW = 400_000;

ini_set('poll.slow_turn_ms', '100');
ini_set('error_log', scratch_directory() . '/log');

/** Takes what has been logged, without its timestamps. */
function take_log(): string
{
    $log = (string) @file_get_contents(ini_get('error_log'));
    file_put_contents(ini_get('error_log'), '');
    return preg_replace('/^\[.+?\] /m', '', $log);
}

/** Runs the call in a turn of a loop of its own, and returns what is logged. */
function in_turn(Closure $call): string
{
    ($context = context())->wait(0);
    $call();
    $context->endTurn();
    return take_log();
}

/** Prints the comment that ends the line at which each entry's stack begins. */
function show_places(string $label, string $log): void
{
    preg_match_all('/^#0 (.+):(\d+) /m', $log, $frames, PREG_SET_ORDER);
    say($label, array_map(fn ($frame) => trim(strstr(file($frame[1])[$frame[2] - 1], '// '), "/ \n"), $frames));
}

/** Runs PHP code until an entry is logged. */
function spin_until_logged(): void
{
    for ($log = fopen(ini_get('error_log'), 'c'), $end = time() + 20; !fstat($log)['size'] && time() < $end;); // spin
}
