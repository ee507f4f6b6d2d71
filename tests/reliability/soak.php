<?php

// Usage: soak.php [SECONDS]
// Keeps the echo server and a server on each of the three loops busy with clients that come and go. Fails unless
// every byte is accounted for, and their resident memory and descriptors stay flat.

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
    $revolt = new Server('revolt', 'PollDriver', [SERVERS . '/revolt.php'], tellsHeap: true),
    // The control. Fibers touch ever more of PHP's pages on any driver, and those stay resident.
    $stock = new Server('revolt-stock', 'StreamSelectDriver', [SERVERS . '/revolt.php', 'stock'], tellsHeap: true),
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
$grown = [];
foreach (array_filter($servers, fn ($server) => $server !== $stock) as $server) {
    $control = $server === $revolt ? max(0, $stock->growthAfter(WARM_UP_ROUNDS)['resident']) : 0;
    $most = ['resident' => MOST_GROWTH_KIB + $control, 'heap' => MOST_GROWTH_KIB, 'descriptors' => 0];
    foreach ($server->growthAfter(WARM_UP_ROUNDS) as $measure => $growth) {
        printf("%s: %s %+d, of at most %d\n", $server->name, $measure, $growth, $most[$measure]);
        if ($growth > $most[$measure] || ($measure === 'descriptors' && $growth < 0)) {
            $grown[] = "$server->name ($measure)";
        }
    }
}
echo $grown ? 'soak: FAILED, not flat: ' . implode(', ', $grown) . "\n" : "soak: flat\n";
exit((int) (bool) $grown);
