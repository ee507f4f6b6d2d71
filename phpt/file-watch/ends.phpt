--TEST--
FileWatchHandle: the end is reported as soon as the path no longer names the directory
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$overflow = function () {
    flood('current/logs');
    sh('rm -r current/logs; mkdir current/logs');
};
$ways = [
    'the same link again' => 'ln -sfn ./releases/1 current; touch -h current; chmod 750 releases current/logs',
    'deleted while in use' => function () {
        $GLOBALS['user'] = opendir('current/logs');
        sh('rmdir current/logs; mkdir current/logs');
    },
    'replaced while in use' => function () {
        $GLOBALS['user'] = opendir('current/logs');
        rename('releases/2/logs', 'releases/1/logs');
    },
    'moved' => 'mv current/logs old',
    'a link swapped' => 'ln -sfn releases/2 current; touch releases/1/logs/late',
    'a link removed' => 'rm current',
    'a parent moved' => 'mv releases old',
    'hidden by an overflow' => $overflow,
];
foreach ($ways as $label => $way) {
    chdir(scratch_directory());
    sh('mkdir -p releases/1/logs releases/2/logs; ln -s releases/1 current');
    // Shares their watch, so that the kernel's queue fills.
    $writes = new FileWatchHandle('current/logs', FileWatchHandle::MODIFIED);
    $mask = $way === $overflow ? FileWatchHandle::MOVED_IN : FileWatchHandle::CREATED;
    show_steps([
        'file' => new FileWatchHandle('current/logs/app.log', $mask),
        'directory' => new FileWatchHandle('current/logs', $mask),
    ] + ($way === $overflow ? [] : ['tree' => new FileWatchHandle('current/logs', $mask, true)]), [$label => $way]);
}
say('watches', inotify_watches());
?>
--EXPECT--
the same link again: nothing
deleted while in use, file: [DELETED]
deleted while in use, directory: [DELETED]
deleted while in use, tree: [DELETED]
replaced while in use, file: [DELETED]
replaced while in use, directory: [DELETED]
replaced while in use, tree: [DELETED]
moved, file: [MOVED_OUT]
moved, directory: [MOVED_OUT]
moved, tree: [MOVED_OUT]
a link swapped, directory: [DELETED]
a link swapped, tree: [DELETED]
a link removed, directory: [DELETED]
a link removed, tree: [DELETED]
a parent moved, directory: [DELETED]
a parent moved, tree: [DELETED]
hidden by an overflow, file: [OVERFLOW, DELETED]
hidden by an overflow, directory: [OVERFLOW, DELETED]
watches: 0
