<?php

declare(strict_types=1);

namespace Poll\Bench\App;

use Amp\ByteStream\ReadableResourceStream;
use Amp\ByteStream\WritableResourceStream;
use Amp\TimeoutCancellation;
use Poll\Bench\Quit;
use Revolt\EventLoop;

/** Each connection has a fiber of its own: the one that accepted it. */
final class AmpServer extends Server
{
    public function run(object $loop): void
    {
        EventLoop::setDriver($loop);
        EventLoop::onReadable($this->listen(), function (string $id, $listener): void {
            if ($socket = @\stream_socket_accept($listener, 0)) {
                $this->certificate === null || self::shakeHands($socket);
                $this->serve(new ReadableResourceStream($socket), new WritableResourceStream($socket));
            }
        });
        EventLoop::onReadable(STDIN, static fn () => self::report());
        EventLoop::run();
    }

    private function serve(ReadableResourceStream $in, WritableResourceStream $out): void
    {
        while (($message = $in->read($this->timeouts ? new TimeoutCancellation(self::IDLE_SECONDS) : null)) !== null) {
            if ($message[0] === 'j') {
                $this->room[] = $out;
            }
            if ($message[0] === 'b') {
                foreach ($this->room as $member) {
                    $member->write($message);
                }
            } else {
                $out->write($message);
            }
            if ($message[0] === 'q') {
                break;
            }
        }
        $in->close();
        $out->close();
    }

    /** @param resource $socket */
    private static function shakeHands($socket): void
    {
        stream_set_blocking($socket, false);
        $suspension = EventLoop::getSuspension();
        $id = EventLoop::onReadable($socket, static fn () => $suspension->resume());
        while (($done = stream_socket_enable_crypto($socket, true, STREAM_CRYPTO_METHOD_TLS_SERVER)) === 0) {
            $suspension->suspend();
        }
        $done || Quit::fail('a TLS handshake failed');
        // The first message must be there before read() is called: see AppRows::connections().
        $suspension->suspend();
        EventLoop::cancel($id);
    }
}
