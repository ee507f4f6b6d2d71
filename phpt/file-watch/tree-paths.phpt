--TEST--
FileWatchHandle: a tree keeps to its mask, its root and open_basedir
--FILE--
<?php

require __DIR__ . '/helpers.php';

$base = scratch_directory();
make($base, 'above/root/a/', 'secret/');
symlink("$base/secret", "$base/above/root/link");
symlink("$base/above/root", "$base/current");
$deleted = new FileWatchHandle("$base/current", FileWatchHandle::DELETED, recursive: true);
make($base, 'above/root/a/b/file');
show_changes('not asked for', $deleted);
unlink("$base/above/root/a/b/file");
show_changes('followed all the same', $deleted);

rename("$base/above", "$base/aside");
make($base, 'above/root/new/stranger', 'aside/root/new/');
show_changes('the path leads elsewhere', $deleted);

ini_set('open_basedir', "$base/aside/root");
attempt(fn () => new FileWatchHandle("$base/aside", recursive: true));
attempt(fn () => new FileWatchHandle("$base/aside/root/link", recursive: true));
$created = new FileWatchHandle("$base/aside/root", FileWatchHandle::CREATED, recursive: true);
exec('touch ' . escapeshellarg("$base/secret/key") . ' ' . escapeshellarg("$base/aside/root/a/file"));
show_changes('within open_basedir', $created);
?>
--EXPECTF--
not asked for: []
followed all the same: [DELETED a/b/file]
the path leads elsewhere: [DELETED]
PollException(8): Cannot watch "%s/aside": it is not within open_basedir
PollException(8): Cannot watch "%s/link": it is not within open_basedir
within open_basedir: [CREATED a/file]
