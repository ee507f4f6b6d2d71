--TEST--
FileWatchHandle: a tree follows the directories that come, and lets go of those that leave
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

[$root, $outside] = [scratch_directory(), scratch_directory()];
make($root, 'src/old/', 'src/vendor/package/');
make($outside, 'in/deep/file');
$context = context();
$handle = new FileWatchHandle($root, FileWatchHandle::ALL & ~FileWatchHandle::CLOSE_WRITE, true, ['vendor']);
$context->add($handle, POLL_EVENT_READ);
$steps = [
    'nothing' => fn () => null,
    'written' => fn () => file_put_contents("$root/src/old/a", 'text'),
    'made at once' => fn () => make($root, "é é/latin-\xe9/7"),
    'excluded' => fn () => make($root, 'src/vendor/package/a', 'vendor/a/b'),
    'moved in' => fn () => rename("$outside/in", "$root/src/in"),
    'renamed' => fn () => rename("$root/src/in", "$root/new"),
    'under its new name' => fn () => unlink("$root/new/deep/file"),
    'moved out' => fn () => rename("$root/new", "$outside/out"),
    'outside' => fn () => touch("$outside/out/deep/a"),
    'links' => fn () => symlink($root, "$root/src/loop") && symlink($outside, "$root/src/away"),
    'behind a link' => fn () => touch("$outside/b"),
    'no longer excluded' => fn () => rename("$root/vendor", "$root/lib"),
    'excluded again' => fn () => rename("$root/lib", "$root/vendor"),
    'deleted' => fn () => unlink("$root/src/old/a") && rmdir("$root/src/old"),
    'the root' => fn () => rename($root, "$outside/root"),
    'afterwards' => fn () => make("$outside/root", 'src/late/a'),
];
ob_start(fn ($text) => str_replace("\xe9", '\xe9', $text));
foreach ($steps as $label => $step) {
    $step();
    show_changes("$label, " . count($context->wait(0)) . ' ready, ' . inotify_watches() . ' watched', $handle);
}
?>
--EXPECT--
nothing, 0 ready, 3 watched: []
written, 1 ready, 3 watched: [CREATED src/old/a, MODIFIED src/old/a]
made at once, 1 ready, 5 watched: [CREATED é é, CREATED é é/latin-\xe9, CREATED é é/latin-\xe9/7]
excluded, 1 ready, 5 watched: [CREATED vendor]
moved in, 1 ready, 7 watched: [MOVED_IN src/in, CREATED src/in/deep, CREATED src/in/deep/file]
renamed, 1 ready, 7 watched: [MOVED_OUT src/in, MOVED_IN new, CREATED new/deep, CREATED new/deep/file]
under its new name, 1 ready, 7 watched: [DELETED new/deep/file]
moved out, 1 ready, 5 watched: [MOVED_OUT new]
outside, 0 ready, 5 watched: []
links, 1 ready, 5 watched: [CREATED src/loop, CREATED src/away]
behind a link, 0 ready, 5 watched: []
no longer excluded, 1 ready, 7 watched: [MOVED_OUT vendor, MOVED_IN lib, CREATED lib/a, CREATED lib/a/b]
excluded again, 1 ready, 5 watched: [MOVED_OUT lib, MOVED_IN vendor]
deleted, 1 ready, 4 watched: [DELETED src/old/a, DELETED src/old]
the root, 1 ready, 0 watched: [MOVED_OUT]
afterwards, 0 ready, 0 watched: []
