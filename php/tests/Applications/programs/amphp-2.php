<?php

// AMPHP 2 echoes bytes.

use Amp\Loop;
use Amp\Socket\Server;

require 'vendor/autoload.php';

Loop::run(function () {
    $server = Server::listen(strtok(getenv('ADDRESSES'), ' '));
    Loop::onSignal(SIGTERM, fn () => Loop::stop());
    // Its driver sleeps on a signal that comes just before stream_select(), with or without the extension.
    Loop::repeat(200, function () {
    });
    Loop::delay(1, function () {
        echo "ready\n";
    });
    while ($client = yield $server->accept()) {
        Amp\Promise\rethrow(Amp\ByteStream\pipe($client, $client));
    }
});
