<?php

declare(strict_types=1);

namespace Poll\Bench\App;

use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\EventLoop\LoopInterface;
use React\Http\HttpServer;
use React\Http\Message\Response;
use React\Socket\ConnectionInterface;
use React\Socket\SocketServer;

final class ReactServer extends Server
{
    public function run(string $loopClass): void
    {
        Loop::set($loop = new $loopClass());
        $server = new SocketServer(
            ($this->certificate === null ? 'tcp' : 'tls') . '://127.0.0.1:0',
            ['tcp' => self::SOCKET_OPTIONS, 'tls' => ['local_cert' => $this->certificate]],
        );
        if ($this->http) {
            $respond = static fn (ServerRequestInterface $asked) => Response::plaintext($asked->getUri()->getPath());
            (new HttpServer($respond))->listen($server);
        } else {
            $server->on('connection', fn (ConnectionInterface $client) => $this->serve($loop, $client));
        }
        self::announce($server->getAddress());
        $loop->addReadStream(STDIN, static fn () => self::mark() || exit);
        $loop->run();
    }

    private function serve(LoopInterface $loop, ConnectionInterface $client): void
    {
        $timer = null;
        $client->on('data', function (string $message) use ($loop, $client, &$timer): void {
            if ($this->timeouts) {
                $timer && $loop->cancelTimer($timer);
                $timer = $loop->addTimer(self::IDLE_SECONDS, static fn () => $client->close());
            }
            if ($message[0] === 'j') {
                $this->room[] = $client;
            }
            if ($message[0] === 'b') {
                foreach ($this->room as $member) {
                    $member->write($message);
                }
            } elseif ($message[0] === 'q') {
                $client->end($message);
            } else {
                $client->write($message);
            }
        });
    }
}
