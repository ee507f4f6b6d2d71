<?php

// A request that prints how many descriptors it finds open, and runs out of memory while a handle is dumped.

require __DIR__ . '/../inc/handles.php';

echo open_descriptors();
$handle = new SignalHandle([SignalHandle::SIGUSR1, SignalHandle::SIGUSR2]);
flush();
// Only the list of signals is kept, so it is what takes the last of the memory.
for ($kept = new SplFixedArray(50_000), $index = 0;; $index++) {
    $kept[$index] = $handle->__debugInfo()['signals'];
}
