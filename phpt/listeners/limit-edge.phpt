--TEST--
An edge-triggered listener gets a new edge when there is room again
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_edge_triggering();
need_extensions('pcntl', 'posix');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

run_php(__DIR__ . '/full-server.php', 'tcp', 'stream', 'edge', '80');
?>
--EXPECT--
tcp stream, edge: quiet
free, and lines of the log: [[10],1,1]
exit code: 0
