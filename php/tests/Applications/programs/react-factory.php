<?php

// ReactPHP echoes bytes, on a loop that is made as Ratchet makes its own.

use React\EventLoop\Factory;
use React\Socket\TcpServer;

require 'vendor/autoload.php';

$loop = Factory::create();
$server = new TcpServer(strtok(getenv('ADDRESSES'), ' '), $loop);
$server->on('connection', fn ($client) => $client->pipe($client));
$loop->addSignal(SIGTERM, fn () => $loop->stop());
echo "ready\n";
$loop->run();
