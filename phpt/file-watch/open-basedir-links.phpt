--TEST--
FileWatchHandle: a link that is swapped tells nothing of a file outside open_basedir
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';
require_once __DIR__ . '/../inc/process.php';

chdir($root = scratch_directory());
sh('mkdir 1 2 outside; touch 1/file 2/file outside/secret; ln -s 1 current; ln -s file 1/link');
// From PHP 8.3 on, ini_set() would resolve the link at once.
run_php('-d', "open_basedir=$root/current:" . dirname(__DIR__), '-r', <<<'PHP'
    require $argv[1];
    show_steps([new FileWatchHandle("$argv[2]/current/link")], array_map(fn ($step) => "cd $argv[2]; $step", [
        'inside' => 'echo 1 >> 1/file',
        'led outside' => 'ln -s ../outside/secret new; mv new 1/file',
        'outside' => 'echo 1 >> outside/secret; rm outside/secret; touch outside/secret',
        'open_basedir has moved along' => 'ln -s file 2/link; ln -sfn 2 current',
        'inside again' => 'echo 1 >> 2/file',
    ]));
    PHP, __DIR__ . '/helpers.php', $root);
?>
--EXPECT--
inside: [MODIFIED link, CLOSE_WRITE link]
led outside: [MOVED_IN link]
outside: nothing
open_basedir has moved along: [CREATED link]
inside again: [MODIFIED link, CLOSE_WRITE link]
exit code: 0
