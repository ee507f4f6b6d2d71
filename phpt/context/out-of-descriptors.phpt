--TEST--
With no descriptor left a new context is refused, and an existing one works
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';
need_linux('epoll');
need_extensions('posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = context();
watch($context, ($early = ready_pair())[0], data: 'early');
$late = ready_pair();
$temporary = fopen('php://temp', 'r+');

posix_setrlimit(POSIX_RLIMIT_NOFILE, 64, 64);
for ($files = []; $file = @fopen('/dev/null', 'r');) {
    $files[] = $file;
}
attempt(fn () => new PollContext(PollBackend::Epoll));
attempt(fn () => @watch($context, $temporary));
watch($context, $late[0], data: 'late');
show('ready', $context->wait(0));
show('ready', $context->wait(0));

array_pop($files);
attempt(fn () => new PollContext(PollBackend::Epoll));
?>
--EXPECTF--
PollException(9): Cannot create the context: %r(Too many open files|No file descriptors available)%r%S; close some descriptors or raise `ulimit -n`
PollException(9): Cannot watch the handle: %r(Too many open files|No file descriptors available)%r%S; close some descriptors or raise `ulimit -n`
ready: [early=READ, late=READ]
ready: [early=READ, late=READ]
nothing thrown
