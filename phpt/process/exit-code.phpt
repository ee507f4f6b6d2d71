--TEST--
ProcessHandle: an exit code has eight bits, as proc_close() gives it, though macOS and FreeBSD keep more
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

foreach ([-1, 256, 0x1000003] as $passed) {
    $process = proc_open([PHP_BINARY, '-n', '-r', "exit($passed);"], [], $pipes);
    say("exit($passed)", [await_end($process)->getExitCode(), proc_close($process)]);
}
?>
--EXPECT--
exit(-1): [255,255]
exit(256): [0,0]
exit(16777219): [3,3]
