<?php

// Ratchet echoes WebSocket messages.

use Ratchet\Http\HttpServer;
use Ratchet\Server\EchoServer;
use Ratchet\Server\IoServer;
use Ratchet\WebSocket\WsServer;

require 'vendor/autoload.php';

[$host, $port] = explode(':', strtok(getenv('ADDRESSES'), ' '));
$server = IoServer::factory(new HttpServer(new WsServer(new EchoServer())), $port, $host);
$server->loop->addSignal(SIGTERM, fn () => $server->loop->stop());
echo "ready\n";
$server->run();
