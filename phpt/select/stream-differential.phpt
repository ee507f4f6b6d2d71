--TEST--
Random calls of stream_select() do what they do without the extension, at low, high and mixed descriptor numbers
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_descriptors(1300);
?>
--FILE--
<?php

require __DIR__ . '/../inc/without.php';

$calls = getenv('POLL_SELECT_CALLS') ?: (getenv('VALGRIND_OPTS') ? '150' : '800');
$run = fn (bool $hasPoll, $where) => php_output($hasPoll, __DIR__ . '/random-calls.php', 'stream_select', $where, $calls);
$expected = $run(false, 'low');
foreach (['low', 'high', 'mixed'] as $where) {
    compare_output($where, $expected, $run(true, $where));
}
foreach (['Unable to select', 'Cannot represent', 'not a valid stream', 'No stream arrays', 'from the cast'] as $case) {
    str_contains($expected, $case) or print "no call met with: $case\n";
}
?>
--EXPECT--
low: same
high: same
mixed: same
