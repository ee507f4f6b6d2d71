--TEST--
FileWatchHandle: a file that is mounted by itself is followed, also where statx() is refused
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_program('strace');
need_no_valgrind();
exec('unshare -rm mount --bind /tmp /tmp 2>&1', result_code: $status);
$status === 0 or die('skip needs a mount namespace');
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$code = <<<'PHP'
    chdir(scratch_directory());
    sh('mkdir host box; touch host/log box/log; mount --bind host/log box/log');
    show_steps([new FileWatchHandle('box/log')], [
        'inside' => 'echo 1 >> box/log',
        'outside' => 'echo 2 >> host/log',
        'its time' => fn () => touch('host/log', 1),
    ]);
    sh('umount box/log');
    PHP;
foreach ([[], refusing('statx', 'EPERM'), refusing('statx', 'EOPNOTSUPP')] as $wrapper) {
    run_limited($code, ['unshare', '-rm', ...$wrapper]);
}
?>
--EXPECT--
inside: [MODIFIED log, CLOSE_WRITE log]
outside: [MODIFIED log, CLOSE_WRITE log]
its time: [MODIFIED log]
inside: [MODIFIED log, CLOSE_WRITE log]
outside: [MODIFIED log, CLOSE_WRITE log]
its time: [MODIFIED log]
inside: [MODIFIED log, CLOSE_WRITE log]
outside: [MODIFIED log, CLOSE_WRITE log]
its time: [MODIFIED log]
