<?php

/**
 * The handles for the objects of ext-sockets and ext-curl, for IDEs and static analysers.
 * Never load this file. On PHP 8.6 the classes do not implement Io\Poll\Handle.
 */

declare(strict_types=1);

// phpcs:disable PSR1.Classes.ClassDeclaration

/** A Socket of the sockets extension, watched for reading and writing. */
final class SocketPollHandle extends PollHandle implements Io\Poll\Handle
{
    /** @throws Error If the socket is closed. */
    public function __construct(Socket $socket)
    {
    }

    /** The socket, even when it is closed. */
    public function getSocket(): Socket
    {
    }

    /** False once the socket, or the stream that shares its descriptor, is closed. */
    public function isValid(): bool
    {
    }

    /** @return array<string, mixed> What it watches. */
    public function __debugInfo(): array
    {
    }
}

/** Ready when curl_multi_exec() has work: one of its sockets is ready, or its timeout is due. */
final class CurlPollHandle extends PollHandle implements Io\Poll\Handle
{
    /** @throws PollException With ERROR_NOSUPPORT on a system without epoll or kqueue. */
    public function __construct(CurlMultiHandle $multi)
    {
    }

    /** The multi handle that was given. */
    public function getMulti(): CurlMultiHandle
    {
    }

    /** @return array<string, mixed> What it watches. */
    public function __debugInfo(): array
    {
    }
}
