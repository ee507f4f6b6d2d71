--TEST--
FileWatchHandle: a child removes none of its parent's watches, and renews its own without a spare descriptor
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_extensions('pcntl');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

run_limited(<<<'PHP'
    $root = scratch_directory();
    make($root, 'one/', 'two/', 'gone/', 'tree/a/b/');
    $context = context();
    foreach (['one', 'two', 'gone', 'tree'] as $name) {
        $handles[$name] = new FileWatchHandle("$root/$name", FileWatchHandle::CREATED, $name === 'tree');
        $watchers[$name] = $context->add($handles[$name], POLL_EVENT_READ, $name);
    }
    $context->wait(0);
    $context->wait(0);
    $children = [
        'releases unused' => function () use (&$context, &$handles, &$watchers) {
            $context = $handles = $watchers = null;
        },
        'releases used' => function () use (&$context, &$handles, &$watchers) {
            $handles['one']->getChanges();
            $context = $handles = $watchers = null;
        },
        'finds nothing new' => function () use (&$context, $root) {
            $countsDirectories = stat("$root/tree")['nlink'] === 3;
            $files = use_up_descriptors();
            say('quiet', !$countsDirectories || $context->wait(0) === []);
        },
        'at the limit' => function () use (&$context, &$handles, $root) {
            rmdir("$root/gone");
            mkdir("$root/tree/unknown");
            $files = use_up_descriptors();
            $context->wait(0);
            array_map(fn ($name) => mkdir("$root/$name"), ['one/x', 'two/y', 'tree/a/b/z', 'tree/unknown/w']);
            say('ready', count($context->wait(PATIENCE)));
            array_map('show_changes', array_keys($handles), $handles);
            $files = null;
            show_changes('with descriptors', $handles['tree']);
        },
    ];
    foreach ($children as $label => $child) {
        reap(in_child($child));
        say("a child $label", inotify_watches());
    }
    array_map('show_changes', array_keys($handles), $handles);
    PHP);
?>
--EXPECT--
a child releases unused: 8
a child releases used: 8
quiet: true
a child finds nothing new: 8
ready: 4
one: [CREATED x]
two: [CREATED y]
gone: [DELETED]
tree: [OVERFLOW, CREATED a/b/z, OVERFLOW]
with descriptors: [CREATED unknown, CREATED unknown/w]
a child at the limit: 7
one: [CREATED x]
two: [CREATED y]
gone: [DELETED]
tree: [CREATED unknown, CREATED a/b/z, CREATED unknown/w]
