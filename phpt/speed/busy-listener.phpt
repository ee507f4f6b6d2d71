--TEST--
Speed: a wait for a busy listener and its newest connection is one system call
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_backend(PollBackend::Epoll);
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/strace.php';

foreach (['p?poll', 'epoll_\w+'] as $calls) {
    $counts = count_calls(__DIR__ . '/listener.php', $calls);
    echo "$calls: ", json_encode($counts), "\n";
}
?>
--EXPECT--
with connections: 200 events
alone: 100 events
p?poll: {"with connections":100,"alone":0}
with connections: 200 events
alone: 100 events
epoll_\w+: {"with connections":0,"alone":100}
