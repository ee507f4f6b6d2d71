<?php

namespace Poll\Tests\Applications;

use PHPUnit\Framework\Assert;

/** Many connections to one server, all open at once. Each protocol is a pair of functions on a blocking socket. */
final class Clients
{
    private const COUNT = 3000;

    private $sockets = [];

    /** Each client is answered before the next one connects, so that no backlog overflows. */
    private function __construct($address, $greet, private $send, private $receive)
    {
        for ($number = 0; $number < self::COUNT; $number++) {
            $this->sockets["client-$number"] = $socket = stream_socket_client("tcp://$address");
            $greet && $greet($socket);
            $send($socket, 'first');
            $receive($socket) !== '' || Assert::fail("Client $number got no answer");
        }
    }

    public static function lines($address)
    {
        $receive = fn ($socket) => rtrim((string) fgets($socket));

        return new self($address, null, fn ($socket, $text) => fwrite($socket, "$text\n"), $receive);
    }

    /** @param string $path has %s in the place of the text */
    public static function http($address, $path)
    {
        return new self(
            $address,
            null,
            fn ($socket, $text) => fprintf($socket, "GET $path HTTP/1.1\r\nHost: localhost\r\n\r\n", $text),
            function ($socket) {
                $isFound = preg_match('~^HTTP/1.1 200 .*Content-Length: (\d+)~si', self::readHead($socket), $match);

                return $isFound ? stream_get_contents($socket, $match[1]) : '';
            },
        );
    }

    /** @param string $format has %s in the place of the text */
    public static function webSocket($address, $path = '/', $format = '%s', $isGreeted = false)
    {
        // These messages are shorter than 126 bytes. A mask of zeros leaves them as they are.
        $send = function ($socket, $text) use ($format) {
            $message = sprintf($format, $text);
            fwrite($socket, pack('CCN', 0x81, 0x80 | strlen($message), 0) . $message);
        };
        $receive = function ($socket) {
            do {
                $head = str_pad(stream_get_contents($socket, 2), 2, "\0");
                $message = stream_get_contents($socket, ord($head[1]));
                $isPing = $head[0] === "\x89";
            } while ($isPing);

            return $message;
        };
        $greet = function ($socket) use ($path, $receive, $isGreeted) {
            $key = base64_encode(random_bytes(16));
            fwrite($socket, "GET $path HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                . "Sec-WebSocket-Key: $key\r\nSec-WebSocket-Version: 13\r\n\r\n");
            Assert::assertStringStartsWith('HTTP/1.1 101', self::readHead($socket));
            $isGreeted && $receive($socket);
        };

        return new self($address, $greet, $send, $receive);
    }

    /** All send their names, and then all read. The reply is the format, with the name in the place of any %s. */
    public function assertAnswered($format = '%s')
    {
        array_walk($this->sockets, $this->send);
        foreach ($this->sockets as $name => $socket) {
            Assert::assertSame(sprintf($format, $name), ($this->receive)($socket), $name);
        }
    }

    public function assertDisconnected()
    {
        foreach ($this->sockets as $name => $socket) {
            @stream_get_contents($socket);
            Assert::assertTrue(feof($socket), $name);
        }
    }

    private static function readHead($socket)
    {
        return (string) stream_get_line($socket, 8192, "\r\n\r\n");
    }
}
