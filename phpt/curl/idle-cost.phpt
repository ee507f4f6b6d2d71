--TEST--
Speed: after some waits, the sockets of idle transfers are no longer passed to poll(2)
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl');
need_backend(PollBackend::Epoll);
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/strace.php';

say('calls', count_calls(__DIR__ . '/idle-waits.php', 'p?poll'));
?>
--EXPECT--
idle: 0 events
calls: {"idle":0}
