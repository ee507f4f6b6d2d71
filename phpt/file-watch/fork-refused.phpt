--TEST--
FileWatchHandle: a handle that a child cannot renew costs only its own watcher
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_extensions('pcntl');
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$root = scratch_directory();
make($root, 'above/lost/', 'kept/');
$context = context();
$context->add($lost = new FileWatchHandle("$root/above/lost", FileWatchHandle::CREATED), POLL_EVENT_READ);
$context->add($tree = new FileWatchHandle("$root/above/lost", FileWatchHandle::CREATED, true), POLL_EVENT_READ);
$context->add($kept = new FileWatchHandle("$root/kept", FileWatchHandle::CREATED), POLL_EVENT_READ);

// A path with too long a name in it is refused to any user, root included.
rename("$root/above", "$root/aside");
symlink(str_repeat('n', 300), "$root/above");
reap(in_child(function () use ($root, $context, $lost, $tree, $kept) {
    show('child', $context->wait(PATIENCE));
    touch("$root/kept/a");
    show('child', $context->wait(PATIENCE));
    show_changes('kept', $kept);
    attempt($lost->getChanges(...));

    unlink("$root/above");
    rename("$root/aside", "$root/above");
    array_map(fn ($handle) => $context->add($handle, POLL_EVENT_READ), [$lost, $tree]);
    touch("$root/above/lost/b");
    show('added again', $context->wait(PATIENCE));
}));
array_map('show_changes', ['parent', 'parent'], [$lost, $tree]);
?>
--EXPECTF--
child: [ERROR, ERROR]
child: [READ]
kept: [CREATED a]
PollException(%d): Cannot read the changes: File%Sname too long%S
added again: [READ, READ]
parent: [CREATED b]
parent: [CREATED b]
