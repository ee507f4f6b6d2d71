--TEST--
FileWatchHandle: the last release leaves the wait for the kernel to another thread, and frees the descriptor at once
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
$descriptors = open_descriptors();
for ($count = $left = 0; $count < 300; $count++) {
    new FileWatchHandle($directory, recursive: $count % 2 === 0);
    $left += open_descriptors() - $descriptors;
}
say('left open', $left);

// Without -f, strace sees only PHP's own thread.
run_code('new FileWatchHandle("/");', ['strace', '-y', '-o', "$directory/calls", '-e', 'trace=close,inotify_init1']);
$calls = file_get_contents("$directory/calls");
say('opened and closed by PHP', [substr_count($calls, 'inotify_init1('), preg_match_all('/close\(.*inotify/', $calls)]);

$withoutThreads = ['strace', '-o', '/dev/null', '-e', 'inject=clone,?clone3:error=EAGAIN'];
$code = '$before = open_descriptors(); new FileWatchHandle("/"); say("no thread", open_descriptors() - $before);';
run_code($code, $withoutThreads);
?>
--EXPECT--
left open: 0
opened and closed by PHP: [1,0]
no thread: 0
