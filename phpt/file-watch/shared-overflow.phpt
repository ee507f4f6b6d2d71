--TEST--
FileWatchHandle: the kernel's overflow reaches each sharer, but neither a tree's flood nor a release causes one
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

[$busy, $quiet] = [scratch_directory(), scratch_directory()];
$context = context();
$context->add($bystander = new FileWatchHandle($quiet), POLL_EVENT_READ);

$tree = new FileWatchHandle($busy, recursive: true);
flood($busy);
show('beside a tree', $context->wait(0));

for ($count = file_get_contents('/proc/sys/fs/inotify/max_queued_events') + 2; $count > 0; $count--) {
    new FileWatchHandle($busy);
}
show('after many releases', $context->wait(0));

$sharer = new FileWatchHandle($busy);
flood($busy);
say('sharer', array_slice($sharer->getChanges(), -1) === [['name' => '', 'change' => FileWatchHandle::OVERFLOW]]);
show('beside a sharer', $context->wait(0));
show_changes('beside a sharer', $bystander);
?>
--EXPECT--
beside a tree: []
after many releases: []
sharer: true
beside a sharer: [READ]
beside a sharer: [OVERFLOW]
