--TEST--
Without a limit wait() returns everything that is ready, and a huge limit allocates nothing
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';
need_descriptors(1024);
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = context();
$pairs = array_map(fn () => ready_pair(), range(1, 400));
foreach ($pairs as $pair) {
    watch($context, $pair[0]);
}
say('no limit', count($context->wait(0)));
foreach ([-1, 0, PHP_INT_MIN, 1, 399, 400, 401] as $limit) {
    say("limit $limit", count($context->wait(0, $limit)));
}
ini_set('memory_limit', '16M');
say('the largest limit', count($context->wait(0, PHP_INT_MAX)));
?>
--EXPECTF--
no limit: 400
limit -1: 400
limit 0: 400
limit -%d: 400
limit 1: 1
limit 399: 399
limit 400: 400
limit 401: 400
the largest limit: 400
