--TEST--
FileWatchHandle: handles share one inotify instance, and each keeps its own mask and start
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

[$directory, $other] = [scratch_directory(), scratch_directory()];
$created = new FileWatchHandle($directory, FileWatchHandle::CREATED);
touch("$directory/early");
$deleted = new FileWatchHandle($directory, FileWatchHandle::DELETED);
$late = new FileWatchHandle($directory, FileWatchHandle::CREATED);
$file = new FileWatchHandle("$directory/a", FileWatchHandle::CREATED | FileWatchHandle::DELETED);
$many = array_map(fn ($name) => new FileWatchHandle("$other/$name"), range(1, 2000));
say('instances and watches', [count(inotify_instances()), inotify_watches()]);

make($directory, 'a', 'b');
unlink("$directory/a");
array_map('show_changes', ['created', 'deleted', 'late', 'file'], [$created, $deleted, $late, $file]);

$context = context();
array_map(fn ($handle, $name) => $context->add($handle, POLL_EVENT_READ, $name), $many, range(1, 2000));
touch("$other/1234");
say('ready of many', array_map(fn ($watcher) => $watcher->getData(), $context->wait(PATIENCE)));
unset($context, $many, $created, $late, $file);
unlink("$directory/b");
show_changes('the others are gone', $deleted);
say('watches', inotify_watches());

$second = new FileWatchHandle($directory, FileWatchHandle::CREATED);
rename($directory, "$other/moved");
$moved = new FileWatchHandle("$other/moved", FileWatchHandle::CREATED);
touch("$other/moved/c");
array_map('show_changes', ['first', 'second', 'at the new path'], [$deleted, $second, $moved]);
unset($deleted, $second, $moved);
say('instances', count(inotify_instances()));
?>
--EXPECT--
instances and watches: [1,2]
created: [CREATED early, CREATED a, CREATED b]
deleted: [DELETED a]
late: [CREATED a, CREATED b]
file: [CREATED a, DELETED a]
ready of many: [1234]
the others are gone: [DELETED b]
watches: 1
first: [MOVED_OUT]
second: [MOVED_OUT]
at the new path: [CREATED c]
instances: 0
