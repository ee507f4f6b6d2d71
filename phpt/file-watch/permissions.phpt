--TEST--
FileWatchHandle: an unreadable parent is no error, and a tree enters what becomes readable
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_no_valgrind();
need_extensions('posix');
posix_geteuid() !== 0 || posix_setuid(65534) or die('skip root cannot become another user here');
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

function show_next(string $label, FileWatchHandle $handle): void
{
    ($context = context())->add($handle, POLL_EVENT_READ);
    $context->wait(PATIENCE) or print "not ready\n";
    show_changes($label, $handle);
}

// Nothing is closed to root.
posix_geteuid() === 0 && posix_setuid(65534);
chdir(scratch_directory());
sh('mkdir -p home/user/site; touch home/user/file; ln -s site home/user/current; chmod 300 home home/user');
$file = new FileWatchHandle('home/user/file');
[$site, $tree] = [new FileWatchHandle('home/user/site'), new FileWatchHandle('home/user/site', recursive: true)];
$current = new FileWatchHandle('home/user/current');
show_steps([$file, $current], [
    'written' => fn () => touch('home/user/file', 1),
    'a link swapped' => fn () => relink('.', 'home/user/current'),
]);
unlink('home/user/file');
show_next('deleted', $file);
fopen('home/user/other', 'x');
link('home/user/other', 'home/user/file');
show_next('made', $file);
rename('home/user', 'home/gone');
array_map('show_next', ['a parent moved', 'a parent moved'], [$site, $tree]);

sh('mkdir -p closing/open');
$open = new FileWatchHandle('closing/open', FileWatchHandle::CREATED);
$inside = fopen('closing/open/log', 'w');
$log = new FileWatchHandle('closing/open/log', FileWatchHandle::MODIFIED);
show_steps([$open, $log], [
    'the way is closed' => 'chmod 0 closing; mv closing closed; mv closed closing',
    'the watch goes on' => fn () => fwrite($inside, 'x'),
]);

sh('mkdir -p tree/closed/below tree/listed/below/deep; chmod 0 tree/closed; chmod 400 tree/listed');
show_steps([new FileWatchHandle('tree', FileWatchHandle::CREATED, true)], [
    'still closed' => 'chmod 100 tree/closed',
    'readable' => 'chmod 700 tree/closed',
    'searchable' => 'chmod 700 tree/listed',
    'again' => 'chmod -R 750 tree',
    'followed' => 'touch tree/closed/below/a tree/listed/below/deep/b',
]);
sh('chmod 700 home home/gone closing');
?>
--EXPECT--
written: [MODIFIED file]
a link swapped: [DELETED]
deleted: [DELETED file]
made: [CREATED file]
a parent moved: [DELETED]
a parent moved: [DELETED]
the way is closed: [CREATED log]
the watch goes on: [MODIFIED log]
still closed: nothing
readable: [CREATED closed/below]
searchable: [CREATED listed/below/deep]
again: nothing
followed: [CREATED closed/below/a, CREATED listed/below/deep/b]
