<?php

// Usage: soak.php [SECONDS]
// Keeps the echo server and a server on each of the three loops busy with clients that come and go. Fails unless
// every byte is accounted for, and their memory and descriptors stay flat.

use Poll\Tests\Soak\Client;
use Poll\Tests\Soak\Server;

require __DIR__ . '/Soak/Client.php';
require __DIR__ . '/Soak/Server.php';

const ROUNDS = 10;
const WARM_UP_ROUNDS = 2;
const CLIENTS = 200;
const MOST_GROWTH_KIB = 512;
const EXAMPLES = __DIR__ . '/../../examples';
const SERVERS = __DIR__ . '/Soak/servers';

$servers = [
    new Server('echo', '', [EXAMPLES . '/echo-server.php', '127.0.0.1:0']),
    new Server('react', 'PollLoop', [EXAMPLES . '/http-service/server.php', '--listen=127.0.0.1:0'], isHttp: true),
    // Its fibers' stacks wander over PHP's heap, whose pages stay resident once they are touched.
    new Server('revolt', 'PollDriver', [SERVERS . '/revolt.php'], tellsHeap: true),
];
if (getenv('POLL_WORKERMAN')) {
    $servers[] = new Server('workerman', 'PollEvent', [SERVERS . '/workerman.php', getenv('POLL_SCRATCH')]);
} else {
    echo "POLL_WORKERMAN names no checkout, so PollEvent runs WITHOUT Workerman\n";
    $servers[] = new Server('poll-event', 'PollEvent', [SERVERS . '/poll-event.php']);
}
$context = new PollContext();
for ($round = 1; $round <= ROUNDS; ++$round) {
    $end = microtime(true) + ($argv[1] ?? 1200) / ROUNDS;
    $busy = 0;
    foreach ($servers as $server) {
        for ($count = 0; $count < CLIENTS; ++$count, ++$busy) {
            new Client($context, $server, $end);
        }
    }
    while ($busy > 0) {
        foreach ($context->wait(60000) ?: throw new RuntimeException('a reply never came') as $watcher) {
            $busy -= $watcher->getData()->proceed() ? 0 : 1;
        }
    }
    foreach ($servers as $server) {
        echo "round $round: ", $server->sample(), "\n";
    }
}
$flat = array_map(fn ($server) => $server->isFlatAfter(WARM_UP_ROUNDS, MOST_GROWTH_KIB), $servers);
echo in_array(false, $flat) ? "soak: FAILED, a server has grown\n" : "soak: flat\n";
exit((int) in_array(false, $flat));
