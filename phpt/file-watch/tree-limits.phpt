--TEST--
FileWatchHandle: at a limit a new tree is refused, and an old one overflows and catches up
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

// Using up the real limit would starve this user's other programs.
$refusing = fn ($path, $when) =>
    ['strace', '-o', '/dev/null', '-P', $path, '-e', "inject=inotify_add_watch:error=ENOSPC:when=$when"];
chdir($root = scratch_directory());
make($root, 'a/b/c/');
run_limited(<<<'PHP'
    attempt(fn () => new FileWatchHandle('.', recursive: true));
    say('instances', count(inotify_instances()));
    PHP, $refusing("$root/a/b/c", '1+'));
run_limited('attempt(fn () => new FileWatchHandle("a/b"));', $refusing("$root/a", '1+'));

$code = <<<'PHP'
    $context = context();
    $context->add($handle = new FileWatchHandle($root = getcwd(), 1, true), POLL_EVENT_READ);
    make($root, 'a/b/file');
    $files = %s;
    $context->wait(PATIENCE);
    show_changes('at the limit', $handle);
    show('quiet', $context->wait(0));
    $files = null;
    await($context) or print "not tried again\n";
    show_changes('later', $handle);
    make($root, 'a/b/next');
    show_changes('followed', $handle);
    PHP;
chdir(scratch_directory());
run_limited(sprintf($code, 'use_up_descriptors()'));
chdir($root = scratch_directory());
run_limited(sprintf($code, '[]'), $refusing("$root/a", '1..4'));
?>
--EXPECTF--
PollException(9): Cannot watch "%s": this user has too many inotify watches; raise the sysctl fs.inotify.max_user_watches
instances: 0
nothing thrown
at the limit: [CREATED a, OVERFLOW]
quiet: []
later: [CREATED a/b, CREATED a/b/file]
followed: [CREATED a/b/next]
at the limit: [CREATED a, OVERFLOW]
quiet: []
later: [CREATED a/b, CREATED a/b/file]
followed: [CREATED a/b/next]
