--TEST--
A number is known to be reused even by a file with the same device and inode
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('eventfd and timerfd');
need_extensions('ffi');
?>
--INI--
ffi.enable=1
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';
require __DIR__ . '/../inc/fixtures.php';

$libc = FFI::cdef('int eventfd(unsigned, int); int timerfd_create(int, int);
    int epoll_create1(int); int open(const char *, int); int close(int); int dup(int); int dup2(int, int);');
exec('mkfifo ' . escapeshellarg($fifo = scratch_directory() . '/fifo'));
$idle = [
    'eventfd' => fn () => $libc->eventfd(0, 0),
    'timerfd' => fn () => $libc->timerfd_create(1, 0),
    'epoll' => fn () => $libc->epoll_create1(0),
    'named pipe' => fn () => $libc->open($fifo, 2),
];
$add = fn ($context, int $number, string $name) => $context->add(user_handle(fn () => $number), POLL_EVENT_READ, $name);

foreach ($idle as $kind => $open) {
    $context = context();
    $old = $add($context, $number = $open(), 'old');
    $context->wait(0);
    attempt(fn () => $add($context, $number, 'twice'));
    $libc->dup2($other = $kind === 'named pipe' ? $open() : $libc->eventfd(1, 0), $number);
    $libc->close($other);
    $kind === 'named pipe' && file_put_contents($fifo, 'x');
    $new = $add($context, $number, 'new');
    show($kind, $context->wait(0));
    say('active', [$old->isActive(), $new->isActive()]);
    $new->remove();
    $libc->close($number);
}

// The old file lives on and is ready, and one of the extension's own takes its number.
$context = context();
$old = $add($context, $number = $libc->eventfd(1, 0), 'old');
show('before', $context->wait(0));
$duplicate = $libc->dup($number);
$libc->close($number);
$context->add($notify = new NotifyHandle(), POLL_EVENT_READ, 'notify');
say('same number, active', [passing_on($notify)->getFileDescriptor() === $number, $old->isActive()]);
expect_quiet('no ghost', $context);
$notify->notify();
show('notified', $context->wait(0));
?>
--EXPECTF--
PollException(4): %s
eventfd: [new=READ]
active: [false,true]
PollException(4): %s
timerfd: [new=READ]
active: [false,true]
PollException(4): %s
epoll: [new=READ]
active: [false,true]
PollException(4): %s
named pipe: [new=READ]
active: [false,true]
before: [old=READ]
same number, active: [true,false]
no ghost: quiet
notified: [notify=READ]
