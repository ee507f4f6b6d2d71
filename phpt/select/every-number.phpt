--TEST--
stream_select() tells each descriptor from its neighbours, and names the highest when it fails
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_descriptors(2200);
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$pairs = array_map(fn () => pair(), range(1, 1050));
$all = array_merge(...$pairs);
$wrong = [];
foreach ([...range(490, 520), ...range(1000, 1049)] as $pair) {
    foreach ([0, 1] as $end) {
        fwrite($pairs[$pair][1 - $end], 'x');
        // Each in turn is the highest, and then one among all.
        foreach ([array_slice($all, 0, 2 * $pair + $end + 1), $all] as $read) {
            $count = stream_select($read, $none, $none, 20);
            [$count, array_keys($read)] === [1, [2 * $pair + $end]] or $wrong[] = [$pair, $end];
        }
        fread($pairs[$pair][$end], 1);
    }
}
say('wrong', $wrong);
say('all can be written', stream_select($none, $all, $none, 0));

$read = [end($all)];
@stream_select($read, $none, $none, PHP_INT_MAX, 1_000_000);
echo error_get_last()['message'], "\n";
?>
--EXPECTF--
wrong: []
all can be written: 2100
stream_select(): Unable to select [22]: Invalid argument (max_fd=21%d)
