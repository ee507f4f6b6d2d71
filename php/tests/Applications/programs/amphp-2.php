<?php

// AMPHP 2 echoes bytes.

use Amp\Loop;
use Amp\Socket\Server;

require 'vendor/autoload.php';

Loop::run(function () {
    $server = Server::listen(strtok(getenv('ADDRESSES'), ' '));
    Loop::onSignal(SIGTERM, fn () => Loop::stop());
    Loop::delay(1, function () {
        echo "ready\n";
    });
    while ($client = yield $server->accept()) {
        Amp\Promise\rethrow(Amp\ByteStream\pipe($client, $client));
    }
});
