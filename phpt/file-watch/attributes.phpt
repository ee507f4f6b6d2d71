--TEST--
FileWatchHandle: times, modes and owners are modifications, and watching or reading is none
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

chdir(scratch_directory());
make('.', 'restart.txt', 'below/file');
show_steps([
    'file' => new FileWatchHandle('restart.txt'),
    'directory' => new FileWatchHandle('.'),
    'tree' => new FileWatchHandle('.', recursive: true),
    'arrivals' => new FileWatchHandle('.', FileWatchHandle::CREATED, true),
], [
    'more handles' => fn () => [new FileWatchHandle('restart.txt'), new FileWatchHandle('.', recursive: true)],
    'reading' => 'cat restart.txt below/file; ls -lR > /dev/null',
    'time' => fn () => touch('restart.txt'),
    'owner' => fn () => chown('below/file', fileowner('below/file')),
    'mode' => fn () => chmod('below', 0700),
    'the directory itself' => fn () => chmod('.', 0700),
]);
?>
--EXPECT--
more handles: nothing
reading: nothing
time, file: [MODIFIED restart.txt]
time, directory: [MODIFIED restart.txt]
time, tree: [MODIFIED restart.txt]
owner, tree: [MODIFIED below/file]
mode, directory: [MODIFIED below]
mode, tree: [MODIFIED below]
the directory itself: nothing
