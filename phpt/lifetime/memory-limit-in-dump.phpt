--TEST--
Running out of memory while a handle is dumped leaks none of its descriptors
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_no_valgrind();
?>
--INI--
display_errors=0
log_errors=0
memory_limit=4M
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

$handle = new SignalHandle([SignalHandle::SIGUSR1, SignalHandle::SIGUSR2]);
register_shutdown_function(function () use (&$handle) {
    ini_set('memory_limit', '-1');
    say('out of memory', str_contains(error_get_last()['message'], 'Allowed memory'));
    $before = open_descriptors();
    $handle = null;
    say('closed with the handle', $before - open_descriptors());
});
// Only the list of signals is kept, so it is what takes the last of the memory.
for ($kept = new SplFixedArray(50_000), $index = 0;; $index++) {
    $kept[$index] = $handle->__debugInfo()['signals'];
}
?>
--EXPECT--
out of memory: true
closed with the handle: 2
