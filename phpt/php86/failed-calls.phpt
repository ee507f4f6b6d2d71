--TEST--
A signal and a lack of descriptors are Io\Poll exceptions with their codes
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix');
need_linux('epoll');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = new Io\Poll\Context(constant('Io\Poll\Backend::' . backend()->name));
[$near, $far] = pair();
$context->add(new StreamPollHandle($near), [Io\Poll\Event::Read]);
pcntl_signal(SIGUSR1, fn () => null);
$parent = getmypid();
$child = in_child(function () use ($parent) {
    for ($sent = 0; $sent < PATIENCE / 20 && posix_kill($parent, SIGUSR1); $sent++) {
        usleep(20_000);
    }
});
attempt(fn () => $context->wait(Time\Duration::fromMilliseconds(PATIENCE)));
posix_kill($child, SIGKILL);
reap($child);

posix_setrlimit(POSIX_RLIMIT_NOFILE, 3, 3);
attempt(fn () => new Io\Poll\Context(Io\Poll\Backend::Epoll));
?>
--EXPECT--
Io\Poll\FailedPollWaitException(7): Poll wait failed
Io\Poll\FailedContextInitializationException(9): Failed to initialize polling context
