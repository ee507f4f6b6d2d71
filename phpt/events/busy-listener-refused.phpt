--TEST--
A stream that was ready beside many short-lived ones keeps working when epoll has no room left
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_backend(PollBackend::Epoll);
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

$code = '
    $context = context();
    $idle = array_map(fn () => pair(), range(1, 4));
    array_map(fn ($pair) => watch($context, $pair[0]), $idle);
    $watcher = watch($context, ($listener = ready_pair())[0]);
    foreach (range(1, 20) as $ignored) {
        watch($context, ($connection = ready_pair())[0]);
        $context->wait(PATIENCE);
        fclose($connection[0]);
    }
    $isReported = fn () => $context->wait(PATIENCE) === [$watcher] && $watcher->getTriggeredEvents() === POLL_EVENT_READ;
    say("reports", count(array_filter(range(1, 50), $isReported)));
';
// Five streams are added to epoll, and the busy one leaves it. From then on it is refused.
run_code($code, refusing('epoll_ctl', 'ENOSPC:when=7+'));
?>
--EXPECT--
reports: 50
