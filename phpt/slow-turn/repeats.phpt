--TEST--
A place that blocks again is counted, and each of its first callers is logged
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

function query(): void
{
    usleep(SLOW * 3 / 4); // query
}

function nested(int $depth): void
{
    $depth ? nested($depth - 1) : query();
}

/** Prints how many stacks the log has, and the sum of its counts. */
function show_totals(string $label): void
{
    preg_match_all('/had (\d+) more slow turns? at .+repeats.php:7, of up to \d+ ms$/m', $log = take_log(), $counts);
    say($label, [substr_count($log, 'has blocked'), array_sum($counts[1]), count($counts[1]) <= 2]);
}

$context = context();
for ($turn = 0; $turn < 8; $turn++) {
    $context->wait(0);
    query();
}
say('counted while it runs', str_contains(file_get_contents(ini_get('error_log')), 'more slow turns'));
$context->endTurn();
show_totals('one caller');

for ($depth = 0; $depth < 10; $depth++) {
    $context->wait(0);
    nested($depth);
}
$context->endTurn();
show_totals('ten more');

run_code('
    ($context = context())->wait(0);
    for ($turn = 0; $turn < 3; $turn++, $context->wait(0)) usleep(300_000);
    exit;
', options: ['-d', 'poll.slow_turn_ms=100', '-d', 'error_log=' . ini_get('error_log')]);
echo strstr(take_log(), 'had');
?>
--EXPECTF--
counted while it runs: true
one caller: [1,7,true]
ten more: [7,3,true]
had 2 more slow turns at Command line code:3, of up to %d ms
