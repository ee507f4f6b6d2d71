--TEST--
FileWatchHandle: a path that cannot be examined is an error, not a watch of its parent
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$directory = scratch_directory();
$failing = ['strace', '-o', '/dev/null', '-P', $directory, '-e', 'inject=?statx,?newfstatat,?stat:error=EIO'];
run_code('attempt(fn () => new FileWatchHandle(' . var_export($directory, true) . '));', $failing);

symlink('missing', "$directory/dangling");
symlink('loop', "$directory/loop");
foreach (['dangling', 'loop'] as $link) {
    $handle = new FileWatchHandle("$directory/$link");
    unlink("$directory/$link");
    show_changes('a link to nothing', $handle);
}
?>
--EXPECTF--
PollException(1): Cannot watch "%s": I%s error%S
a link to nothing: [DELETED dangling]
a link to nothing: [DELETED loop]
