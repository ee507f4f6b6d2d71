--TEST--
A Socket is watched for reading and writing
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('sockets');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/sockets.php';

$context = context();
[$near, $far] = socket_pair();
$handle = new SocketPollHandle(socket: $near);
say('handle', [$handle instanceof PollHandle, $handle->getSocket() === $near, $handle->isValid()]);
say('final', (new ReflectionClass($handle))->isFinal());
$watcher = $context->add($handle, POLL_EVENT_READ);
show('idle', $context->wait(0));
socket_write($far, 'x');
show('sent', $context->wait(PATIENCE));
$watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_WRITE);
show('both', $context->wait(PATIENCE));
socket_read($near, 1);
show('drained', $context->wait(PATIENCE));
attempt(fn () => watch_socket($context, $near));
$watcher->remove();

$listener = socket_create(AF_INET, SOCK_STREAM, SOL_TCP);
socket_bind($listener, '127.0.0.1');
socket_listen($listener);
socket_getsockname($listener, $address, $port);
watch_socket($context, $listener, data: 'listener');
unset($listener);
$client = stream_socket_client("tcp://$address:$port");
show('held by its handle', $context->wait(PATIENCE));
?>
--EXPECTF--
handle: [true,true,true]
final: true
idle: []
sent: [READ]
both: [READ|WRITE]
drained: [WRITE]
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
held by its handle: [listener=READ]
