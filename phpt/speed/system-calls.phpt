--TEST--
Speed: a wait() is one system call in the steady state, and level-triggered changes that cancel out or are in a crowd add none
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

foreach (count_calls(__DIR__ . '/waits.php') as $label => $count) {
    echo "$label: $count calls\n";
}
?>
--EXPECT--
ready: 100 events
idle: 0 events
write off and on: 100 events
remove and add: 100 events
timer: 0 events
crowded, write toggles: 15000 events
ready: 100 calls
idle: 100 calls
write off and on: 100 calls
remove and add: 100 calls
timer: 100 calls
crowded, write toggles: 100 calls
