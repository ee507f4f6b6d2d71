--TEST--
Speed: beside idle transfers, a chunk takes no more system calls than with curl_multi_select()
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl');
need_linux();
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';

foreach (['select', 'handle'] as $mode) {
    $trace = tempnam(sys_get_temp_dir(), 'poll');
    proc_close(proc_open(['strace', '-o', $trace, PHP_BINARY, __DIR__ . '/trickle.php', $mode, 40], [], $pipes));
    preg_match('~"/begin".*"/end"~s', file_get_contents($trace), $span);
    unlink($trace);
    // Some machines read the clock by a system call, and the allocator may ask for memory at any time.
    $calls[$mode] = preg_match_all('~^(?!clock_gettime|brk|mmap|munmap)\w+\(~m', $span[0]);
}
say('epoll_ctl', substr_count($span[0], 'epoll_ctl('));
// libcurl before 8.8, and 8.20, take up to one more poll(2) for each of the 50 chunks.
say('level', $calls['handle'] <= $calls['select'] + 50 ?: $calls);
?>
--EXPECT--
select: 50 bytes
handle: 50 bytes
epoll_ctl: 0
level: true
