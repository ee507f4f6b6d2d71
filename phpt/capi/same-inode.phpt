--TEST--
A C context on epoll takes an eventfd under the number of a closed timerfd
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
require __DIR__ . '/../inc/probe.php';
need_backend(PollBackend::Epoll);
need_extensions('ffi');
need_probe();
?>
--INI--
extension={PWD}/probe.so
ffi.enable=1
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/probe.php';

$libc = FFI::cdef('int eventfd(unsigned, int); int timerfd_create(int, int); int close(int);');
$context = c_context();
c_call('timerfd', 'add', $context, $number = $libc->timerfd_create(1, 0), POLL_EVENT_READ, 1);
c_call('twice', 'add', $context, $number, POLL_EVENT_READ, 1);
c_call('idle', 'wait', $context, 4, 0);
foreach ([2, 3] as $data) {
    $libc->close($number);
    say('same number', $libc->eventfd(1, 0) === $number);
    c_call('eventfd', 'add', $context, $number, POLL_EVENT_READ, $data);
    c_call('ready', 'wait', $context, 4, 0);
}
c_call('twice', 'add', $context, $number, POLL_EVENT_READ, 4);
?>
--EXPECT--
timerfd: 0
twice: "File descriptor already exists"
idle: []
same number: true
eventfd: 0
ready: ["2=READ"]
same number: true
eventfd: 0
ready: ["3=READ"]
twice: "File descriptor already exists"
