<?php

/**
 * Sends every client its own bytes back.
 *
 * usage: php -d extension=poll examples/echo-server.php [HOST:PORT [IDLE-SECONDS]]
 *
 * A client is watched for reading or for writing, never both. So one that does not read its replies
 * is not read from either, and holds at most one chunk of the server's memory. One that neither sends
 * nor takes a byte for IDLE-SECONDS, 300 by default, is dropped.
 */

declare(strict_types=1);

$idleSeconds = $argv[2] ?? 300;
if (!is_numeric($idleSeconds) || $idleSeconds < 0.001 || $idleSeconds > 1e9) {
    fwrite(STDERR, "The idle timeout must be a number of seconds, from 0.001 to 1e9\n");
    exit(2);
}
$idleMilliseconds = (int) ($idleSeconds * 1000);

$listener = @stream_socket_server(
    'tcp://' . ($argv[1] ?? '127.0.0.1:8080'),
    error_message: $error,
    context: stream_context_create(['socket' => ['backlog' => 4096, 'tcp_nodelay' => true]]),
);
if ($listener === false) {
    fwrite(STDERR, "Cannot listen: $error\n");
    exit(1);
}
stream_set_blocking($listener, false);

$context = new PollContext();
$acceptor = $context->add(new StreamPollHandle($listener), POLL_EVENT_READ);

$accept = static function () use ($context, $listener, $idleMilliseconds): void {
    while ($client = @stream_socket_accept($listener, 0)) {
        stream_set_blocking($client, false);
        stream_set_read_buffer($client, 0);
        // Periodic, because a single timer that comes in one batch with its client's data could not be restarted.
        $idle = $context->add(new TimerHandle($idleMilliseconds, periodic: true), POLL_EVENT_READ, $client);
        $context->add(new StreamPollHandle($client), POLL_EVENT_READ, [$idle, '']);
    }
};

// An idle timer's data is its client. Closing that retires the client's own watcher.
$drop = static function (PollWatcher $idle): void {
    fclose($idle->getData());
    $idle->remove();
};

// A client's data is its idle timer, and the bytes that it is still owed.
$serve = static function (PollWatcher $watcher) use ($drop): void {
    $client = $watcher->getHandle()->getStream();
    [$idle, $owed] = $watcher->getData();
    $bytes = $owed !== '' ? $owed : @fread($client, 65536);
    $sent = $bytes === false ? false : @fwrite($client, $bytes);
    if ($sent === false || ($bytes === '' && feof($client))) {
        // A reset, or the end of the client's input.
        $drop($idle);
        return;
    }
    $idle->getHandle()->restart();
    $rest = substr($bytes, $sent);
    if ($rest !== $owed) {
        $watcher->modify($rest === '' ? POLL_EVENT_READ : POLL_EVENT_WRITE, [$idle, $rest]);
    }
};

echo 'Listening on ', stream_socket_get_name($listener, false), " with {$context->getBackend()->value}\n";
while (true) {
    foreach ($context->wait() as $watcher) {
        if ($watcher === $acceptor) {
            $accept();
        } elseif ($watcher->getHandle() instanceof StreamPollHandle) {
            $serve($watcher);
        } elseif ($watcher->hasTriggered(POLL_EVENT_READ)) {
            // Timers are listed last. This one was neither restarted nor removed earlier in the batch.
            $drop($watcher);
        }
    }
}
