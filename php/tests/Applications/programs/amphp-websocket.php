<?php

// amphp/websocket-server echoes messages.

use Amp\Http\Server\DefaultErrorHandler;
use Amp\Http\Server\Request;
use Amp\Http\Server\Response;
use Amp\Http\Server\SocketHttpServer;
use Amp\Websocket\Server\Rfc6455Acceptor;
use Amp\Websocket\Server\Websocket;
use Amp\Websocket\Server\WebsocketClientHandler;
use Amp\Websocket\WebsocketClient;
use Psr\Log\NullLogger;

require 'vendor/autoload.php';

$echo = new class implements WebsocketClientHandler {
    public function handleClient(WebsocketClient $client, Request $request, Response $response): void
    {
        foreach ($client as $message) {
            $client->sendText($message->buffer());
        }
    }
};

$server = SocketHttpServer::createForDirectAccess(new NullLogger(), connectionLimit: 5000);
$server->expose(strtok(getenv('ADDRESSES'), ' '));
$server->start(new Websocket($server, new NullLogger(), new Rfc6455Acceptor(), $echo), new DefaultErrorHandler());
Revolt\EventLoop::defer(function () {
    echo "ready\n";
});
Amp\trapSignal(SIGTERM);
$server->stop();
