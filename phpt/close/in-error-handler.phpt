--TEST--
An error handler may close a watched socket inside the call that has failed on it
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = context();
[$stream, $peer] = tcp_pair();
$watcher = watch($context, $stream);
stream_socket_shutdown($stream, STREAM_SHUT_WR);
set_error_handler(fn () => fclose($stream));
// Touching the freed stream afterwards shows only under valgrind.
say('sent', stream_socket_sendto($stream, 'x'));
say('active', $watcher->isActive());
expect_quiet('afterwards', $context);
?>
--EXPECT--
sent: -1
active: false
afterwards: quiet
