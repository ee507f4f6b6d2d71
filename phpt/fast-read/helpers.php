<?php

// For the tests of stream_get_contents() on a watched socket. They need ext-sockets.

// phpcs:disable PSR1.Files.SideEffects
require_once __DIR__ . '/../inc/helpers.php';

/** A stream as the frameworks make it, non-blocking and unbuffered, with its Socket and its peer. */
function connection(?array $pair = null): array
{
    [$stream, $peer] = $pair ?? tcp_pair();
    stream_set_blocking($stream, false);
    stream_set_read_buffer($stream, 0);
    @socket_set_option(socket_import_stream($peer), SOL_TCP, TCP_NODELAY, 1);
    return [$stream, socket_import_stream($stream), $peer];
}

/** Waits, without reading, until so many bytes have come, or else the end or an error. */
function await_bytes(Socket $socket, int $count): void
{
    socket_set_option($socket, SOL_SOCKET, SO_RCVLOWAT, $count);
    $sockets = [$socket];
    socket_select($sockets, $none, $none, PATIENCE / 1000) or throw new RuntimeException('nothing came');
    // macOS refuses options on a connection that was reset.
    @socket_set_option($socket, SOL_SOCKET, SO_RCVLOWAT, 1);
}

/** Sends a message, and returns once it and the end of the stream have come. */
function send_last(Socket $socket, $peer): void
{
    fwrite($peer, "message\n");
    stream_socket_shutdown($peer, STREAM_SHUT_WR);
    await_bytes($socket, 4000);
}

/** Whether a read has met the end. Unlike feof(), it does not look. */
function has_met_end($stream): bool
{
    return stream_get_meta_data($stream)['eof'];
}
