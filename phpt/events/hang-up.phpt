--TEST--
Errors and hang-ups come unasked, except to a paused watcher
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';
need_linux('reset of a connection that is closed unread');
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$masks = [POLL_EVENT_READ, POLL_EVENT_WRITE, POLL_EVENT_HUP, POLL_EVENT_ERROR, POLL_EVENT_ERROR | POLL_EVENT_HUP, 0];
$context = context();
$watcher = watch($context, ($pair = ready_pair())[0], POLL_EVENT_ERROR | POLL_EVENT_HUP);
expect_quiet('ERROR|HUP on a readable socket', $context);

fclose($pair[1]);
foreach ($masks as $mask) {
    $watcher->modifyEvents($mask);
    show('closed, asking ' . event_names($mask), $context->wait(0));
}
expect_quiet('paused', $context);
say('active', $watcher->isActive());

[$stream, $peer] = tcp_pair();
fwrite($stream, 'x');
stream_socket_recvfrom($peer, 1, STREAM_PEEK);
fclose($peer);
$watcher = watch($context, $stream, 0);
expect_quiet('added paused', $context);
$watcher->modifyEvents(POLL_EVENT_READ);
show('reset', $context->wait(PATIENCE));
?>
--EXPECT--
ERROR|HUP on a readable socket: quiet
closed, asking READ: [READ|HUP]
closed, asking WRITE: [WRITE|HUP]
closed, asking HUP: [HUP]
closed, asking ERROR: [HUP]
closed, asking ERROR|HUP: [HUP]
closed, asking none: []
paused: quiet
active: true
added paused: quiet
reset: [READ|ERROR|HUP]
