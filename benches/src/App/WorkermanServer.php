<?php

declare(strict_types=1);

namespace Poll\Bench\App;

use Workerman\Connection\TcpConnection;
use Workerman\Events\EventInterface;
use Workerman\Worker;

/** Workerman's connections in one process, without the master that a Worker would fork from. */
final class WorkermanServer extends Server
{
    public function run(object $loop): void
    {
        Worker::$globalEvent = $loop;
        $listener = $this->listen();
        $loop->onReadable($listener, function () use ($loop, $listener): void {
            if ($socket = @\stream_socket_accept($listener, 0, $peer)) {
                $this->serve($loop, new TcpConnection($loop, $socket, $peer));
            }
        });
        $loop->onReadable(STDIN, static fn () => self::report());
        $loop->run();
    }

    private function serve(EventInterface $loop, TcpConnection $client): void
    {
        $timer = 0;
        $client->transport = $this->certificate === null ? 'tcp' : 'ssl';
        $client->onMessage = function (TcpConnection $client, string $message) use ($loop, &$timer): void {
            if ($this->timeouts) {
                $timer && $loop->offDelay($timer);
                $timer = $loop->delay(self::IDLE_SECONDS, $client->close(...));
            }
            if ($message[0] === 'j') {
                $this->room[] = $client;
            }
            if ($message[0] === 'b') {
                foreach ($this->room as $member) {
                    $member->send($message);
                }
            } elseif ($message[0] === 'q') {
                $client->close($message);
            } else {
                $client->send($message);
            }
        };
    }
}
