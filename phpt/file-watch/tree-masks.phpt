--TEST--
FileWatchHandle: a file that is written before its new directory is watched is reported within any mask for writes
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

chdir(scratch_directory());
show_steps([
    'complete' => new FileWatchHandle('.', FileWatchHandle::CLOSE_WRITE | FileWatchHandle::MOVED_IN, true),
    'closed' => new FileWatchHandle('.', FileWatchHandle::CLOSE_WRITE, true),
    'modified' => new FileWatchHandle('.', FileWatchHandle::MODIFIED, true),
    'deleted' => new FileWatchHandle('.', FileWatchHandle::DELETED, true),
], ['at once' => 'mkdir -p a/b; echo text > a/b/file']);
?>
--EXPECT--
at once, complete: [MOVED_IN a/b/file]
at once, closed: [CLOSE_WRITE a/b/file]
at once, modified: [MODIFIED a/b/file]
