--TEST--
FileWatchHandle: after the kernel's overflow a tree follows what has come and gone meanwhile
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

[$root, $outside] = [scratch_directory(), scratch_directory()];
make($root, 'leaves/below/', 'renamed/below/', 'replaced/below/');
$handle = new FileWatchHandle($root, FileWatchHandle::CREATED | FileWatchHandle::MODIFIED, recursive: true);
flood($root);
make($root, 'comes/below/');
rename("$root/leaves", "$outside/left");
rename("$root/renamed", "$root/new name");
rename("$root/replaced", "$outside/replaced");
symlink("$outside/replaced", "$root/replaced");
say('overflow', array_slice($handle->getChanges(), -1) === [['name' => '', 'change' => FileWatchHandle::OVERFLOW]]);
array_map('mkdir', ["$root/comes/below/a", "$root/new name/below/b"]);
make($outside, 'left/below/c', 'replaced/below/d');
show_changes('afterwards', $handle);
say('watches', inotify_watches());
?>
--EXPECT--
overflow: true
afterwards: [CREATED comes/below/a, CREATED new name/below/b]
watches: 7
