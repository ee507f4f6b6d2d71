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

chdir($root = scratch_directory());
sh('mkdir 1 2 outside; touch 1/file 2/file outside/secret; ln -s 1 current; ln -s file 1/link');
ini_set('open_basedir', "$root/current:$root/none");
show_steps([new FileWatchHandle("$root/current/link")], [
    'inside' => 'echo 1 >> 1/file',
    'led outside' => 'ln -s ../outside/secret new; mv new 1/file',
    'outside' => 'echo 1 >> outside/secret; rm outside/secret; touch outside/secret',
    'open_basedir has moved along' => 'ln -s file 2/link; ln -sfn 2 current',
    'inside again' => 'echo 1 >> 2/file',
]);
?>
--EXPECT--
inside: [MODIFIED link, CLOSE_WRITE link]
led outside: [MOVED_IN link]
outside: nothing
open_basedir has moved along: [CREATED link]
inside again: [MODIFIED link, CLOSE_WRITE link]
