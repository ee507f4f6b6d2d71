--TEST--
An imported or exported Socket is retired by a close from either side
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('sockets');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/sockets.php';

foreach (['imported', 'exported before', 'exported after'] as $origin) {
    foreach (['fclose', 'socket_close'] as $close) {
        [$one, $two] = [context(), context()];
        if ($origin === 'imported') {
            [$stream, $far] = ready_pair();
            $socket = socket_import_stream($stream);
        } else {
            [$socket, $far] = socket_pair();
            socket_write($far, 'x');
        }
        $origin === 'exported before' && socket_export_stream($socket);
        $watchers = [watch_socket($one, $socket), watch_socket($two, $socket)];
        socket_export_stream($socket);
        $stream = socket_export_stream($socket);
        $ready = count($one->wait(PATIENCE));
        $close($close === 'fclose' ? $stream : $socket);
        $reusing = ready_pair();
        $states = [$watchers[0]->isActive(), $watchers[1]->isActive(), $watchers[0]->getHandle()->isValid()];
        say("$origin, $close", [$ready, $states, $one->wait(0), $two->wait(0)]);
    }
}

$context = context();
[$stream, $far] = pair();
$socket = socket_import_stream($stream);
$watcher = watch($context, $stream);
attempt(fn () => watch_socket($context, $socket));
$watcher->remove();
$watcher = watch_socket($context, $socket);
fwrite($far, "one\ntwo\n");
fgets($stream);
show('bytes that only the stream can read', $context->wait(0));
$watcher->remove();
fclose($stream);
attempt(fn () => $context->add($watcher->getHandle(), POLL_EVENT_READ));
attempt(fn () => new SocketPollHandle($socket));
?>
--EXPECTF--
imported, fclose: [1,[false,false,false],[],[]]
imported, socket_close: [1,[false,false,false],[],[]]
exported before, fclose: [1,[false,false,false],[],[]]
exported before, socket_close: [1,[false,false,false],[],[]]
exported after, fclose: [1,[false,false,false],[],[]]
exported after, socket_close: [1,[false,false,false],[],[]]
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
bytes that only the stream can read: []
PollException(3): Cannot watch the handle: the socket is closed
Error: SocketPollHandle::__construct(): Argument #1 ($socket) has already been closed
