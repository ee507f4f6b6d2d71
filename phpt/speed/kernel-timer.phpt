--TEST--
Speed: a busy wait with a timeout or a pending timer starts no kernel timer, and works where the system refuses the means
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_backend(PollBackend::Epoll);
need_extensions('pcntl');
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/strace.php';

// A machine that stalls for a quarter of a second makes the context look idle, so the best span counts.
echo max(count_calls(__DIR__ . '/pending-timer.php', 'epoll_wait(?=.*, -1\))')), " waits without a timeout\n";
foreach (['timerfd_create,epoll_pwait2,ppoll:error=EOPNOTSUPP', 'timerfd_settime,epoll_pwait2:error=EINVAL'] as $refusal) {
    $command = ['strace', '-o', '/dev/null', '-e', "inject=$refusal", PHP_BINARY, __DIR__ . '/pending-timer.php'];
    proc_close(proc_open($command, [], $pipes));
}
?>
--EXPECT--
timeout: 100 events
timer: 100 events
timer descriptors of an idle context: 0
after a crowd: [0,0]
an earlier, an equal and a later timeout: [true,true,true]
a timer: true
a child and its parent: [1,true]
100 waits without a timeout
timeout: 100 events
timer: 100 events
timer descriptors of an idle context: 0
after a crowd: [0,0]
an earlier, an equal and a later timeout: [true,true,true]
a timer: true
a child and its parent: [1,true]
timeout: 100 events
timer: 100 events
timer descriptors of an idle context: 0
after a crowd: [0,0]
an earlier, an equal and a later timeout: [true,true,true]
a timer: true
a child and its parent: [1,true]
