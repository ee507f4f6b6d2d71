--TEST--
With each system call failing in turn, old watchers keep working and no event is lost
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_linux();
need_program('cc');
need_extensions('pcntl', 'posix');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

$library = tempnam(sys_get_temp_dir(), 'faults');
$compile = ['cc', '-shared', '-fPIC', '-fno-builtin', '-o', $library, __DIR__ . '/failing-calls.c'];
proc_close(proc_open($compile, [], $pipes));
putenv("LD_PRELOAD=$library");
run_php(__DIR__ . '/fail-each-call.php');
unlink($library);
?>
--EXPECT--
kinds of call that failed are many: true
a look at a path is among them: true
a move off descriptor 0 is among them: true
exit code: 0
