--TEST--
FileWatchHandle: a swap is reported within each mask, and leaves no watch behind, in a forked child too
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_extensions('pcntl');
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

chdir(scratch_directory());
sh('mkdir 0 1; touch 0/file 1/file; ln -s 0 data; ln -s data/file file');
foreach (['CREATED', 'MODIFIED', 'CLOSE_WRITE', 'MOVED_IN', 'DELETED'] as $mask) {
    $handles[$mask] = new FileWatchHandle('file', constant("FileWatchHandle::$mask"));
}
show_steps($handles, [
    'swapped' => fn () => relink('1', 'data'),
    'saved by a rename' => 'touch new; mv new 1/file',
    'broken' => fn () => relink('none', 'data'),
]);
$handles = ['CREATED' => $handles['CREATED']];

$swap = function (int $first, int $count) use (&$handles) {
    for ($version = $first, $reports = 0; $version < $first + $count; $version++) {
        make('.', "$version/file");
        relink("$version", 'data');
        $reports += count($handles['CREATED']->getChanges());
    }
    say('reports and watches', [$reports, inotify_watches()]);
};
$swap(2, 1);
$swap(3, 2000);
reap(in_child(function () use ($handles, $swap) {
    show_changes('child', $handles['CREATED']);
    $swap(3000, 3);
}));
reap(in_child(function () use ($handles) {
    relink('2', 'data');
    show_changes('swapped before the first use', $handles['CREATED']);
}));
show_changes('parent', $handles['CREATED']);
?>
--EXPECT--
swapped, CREATED: [CREATED file]
swapped, MODIFIED: [MODIFIED file]
swapped, CLOSE_WRITE: [CLOSE_WRITE file]
swapped, MOVED_IN: [MOVED_IN file]
saved by a rename, MODIFIED: [MODIFIED file]
saved by a rename, MOVED_IN: [MOVED_IN file]
broken, DELETED: [DELETED file]
reports and watches: [1,5]
reports and watches: [2000,5]
child: []
reports and watches: [3,5]
swapped before the first use: [CREATED file]
parent: [CREATED file]
