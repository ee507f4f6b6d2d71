--TEST--
Speed: a message costs one write, one wait and one read, which allocates only what it returns
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_linux();
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/strace.php';

$calls = count_calls(__DIR__ . '/reads.php');
echo "on: $calls[on] calls\n", 'off: ', $calls['off'] >= 400 ? 'more' : $calls['off'], "\n";
?>
--EXPECT--
on: 100 events
takes the length in memory: false
off: 100 events
on: 300 calls
off: more
