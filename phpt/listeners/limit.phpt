--TEST--
At the descriptor limit a listener rests, keeps a reserve, logs one line and recovers
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('pcntl', 'posix', 'sockets');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

run_php(__DIR__ . '/full-server.php', 'tcp', 'stream', 'once', '80');
run_php(__DIR__ . '/full-server.php', 'unix', 'stream', 'all', '400');
run_php(__DIR__ . '/full-server.php', 'tcp', 'Socket', 'all', '80');
run_php(__DIR__ . '/full-server.php', 'unix', 'Socket', 'once', '80');
run_php(__DIR__ . '/full-server.php', 'tcp', 'stream', 'one-shot', '80');
?>
--EXPECT--
tcp stream, once: quiet
free, and lines of the log: [[10],1,1]
exit code: 0
unix stream, all: quiet
free, and lines of the log: [[32],1,1]
exit code: 0
tcp Socket, all: quiet
free, and lines of the log: [[10],1,1]
exit code: 0
unix Socket, once: quiet
free, and lines of the log: [[10],1,1]
exit code: 0
tcp stream, one-shot: quiet
free, and lines of the log: [[10],1,1]
exit code: 0
