--TEST--
Speed: replies, timeouts and broadcasts make no epoll_ctl call in the steady state, with 50 members or 5,000
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_backend(PollBackend::Epoll);
need_extensions('posix');
need_program('strace');
need_no_valgrind();
posix_getrlimit()['hard openfiles'] >= 5200 or die('skip needs `ulimit -Hn 5200`');
?>
--FILE--
<?php
require __DIR__ . '/../inc/strace.php';

foreach (count_calls(__DIR__ . '/servers.php', 'epoll_ctl') as $label => $count) {
    echo "$label: $count calls\n";
}
?>
--EXPECT--
replies among 50: 320 events
timeouts among 50: 160 events
broadcasts to 50: 204 events
replies among 5000: 320 events
timeouts among 5000: 160 events
broadcasts to 5000: 20004 events
replies among 50: 0 calls
timeouts among 50: 0 calls
broadcasts to 50: 0 calls
replies among 5000: 0 calls
timeouts among 5000: 0 calls
broadcasts to 5000: 0 calls
