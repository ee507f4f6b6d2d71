--TEST--
A persistent stream is watched like any other, and outlives its watcher
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$listener = stream_socket_server('tcp://127.0.0.1:0');
$open = fn () => pfsockopen('tcp://' . stream_socket_get_name($listener, false));
$context = context();
$watcher = watch($context, $open());
$peer = stream_socket_accept($listener);
attempt(fn () => watch($context, $open()));
fwrite($peer, "one\ntwo\nthree\n");
echo fgets($open());
show('buffered', $context->wait(PATIENCE));

$watcher->remove();
unset($watcher);
echo fgets($open());
watch($context, $open());
show('watched anew, and left so at exit', $context->wait(PATIENCE));
?>
--EXPECTF--
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
one
buffered: [READ]
two
watched anew, and left so at exit: [READ]
