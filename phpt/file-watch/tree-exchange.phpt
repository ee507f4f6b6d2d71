--TEST--
FileWatchHandle: two directories that are exchanged in one step are both followed
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_extensions('ffi');
try {
    FFI::cdef('int renameat2(int, char *, int, char *, int);');
} catch (FFI\Exception) {
    die('skip needs renameat2()');
}
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

const RENAME_EXCHANGE = 2;

make($root = scratch_directory(), 'live/old/', 'next/new/');
$handle = new FileWatchHandle($root, FileWatchHandle::CREATED, recursive: true);
$libc = FFI::cdef('int renameat2(int, const char *, int, const char *, int);');
say('exchanged', $libc->renameat2(0, "$root/next", 0, "$root/live", RENAME_EXCHANGE));
show_changes('exchanged', $handle);
make($root, 'live/new/a', 'next/old/b');
show_changes('afterwards', $handle);
?>
--EXPECT--
exchanged: 0
exchanged: [CREATED live, CREATED live/new, CREATED next/old]
afterwards: [CREATED live/new/a, CREATED next/old/b]
