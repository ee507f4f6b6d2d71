<?php

// For the tests of stream_get_contents() on a watched socket.

// phpcs:disable PSR1.Files.SideEffects
require_once __DIR__ . '/../inc/helpers.php';
require_once __DIR__ . '/../inc/fixtures.php';

/** A stream as the frameworks make it, non-blocking and unbuffered, with its descriptor and its peer. */
function connection(?array $pair = null): array
{
    // A context of its own, or a notifier would be that of all streams.
    [$stream, $peer] = $pair ?? tcp_pair(stream_context_create(['socket' => ['tcp_nodelay' => true]]));
    stream_set_blocking($stream, false);
    stream_set_read_buffer($stream, 0);
    return [$stream, descriptor_of($stream), $peer];
}

/** Returns once what the call sends has come. It goes by the number, so that the stream knows nothing of it. */
function deliver(int $descriptor, Closure $send): void
{
    $context = new PollContext();
    $context->add(user_handle(fn () => $descriptor), POLL_EVENT_READ | POLL_EVENT_ET);
    $context->wait(0);
    $send();
    $context->wait(PATIENCE) or throw new RuntimeException('nothing came');
}

/** Delivers a message, and the end of the stream. */
function send_last(int $descriptor, $peer): void
{
    deliver($descriptor, fn () => fwrite($peer, "message\n"));
    deliver($descriptor, fn () => stream_socket_shutdown($peer, STREAM_SHUT_WR));
}

/** Whether a read has met the end. Unlike feof(), it does not look. */
function has_met_end($stream): bool
{
    return stream_get_meta_data($stream)['eof'];
}
