<?php

/**
 * One loop on one workload, within one process. Prints a JSON line for each measurement.
 *
 *   php worker.php LOOP WORKLOAD OPS      warm up, then time OPS operations
 *   php worker.php LOOP WORKLOAD serve    warm up, print {}, then time each OPS on standard input
 *   php worker.php LOOP memory|timer-memory
 *
 * Exit status: 0 measured, 1 wrong events or bad usage, 3 this loop cannot run this workload.
 */

declare(strict_types=1);

use Poll\Bench\Loop;
use Poll\Bench\Quit;
use Poll\Bench\Workload\CurlWorkload;
use Poll\Bench\Workload\Memory;
use Poll\Bench\Workload\SocketWorkloads;
use Poll\Bench\Workload\TimerWorkloads;

require __DIR__ . '/autoload.php';

$argc >= 3 || Quit::fail('usage: worker.php LOOP WORKLOAD [OPS|serve]');
$loop = Loop::open($argv[1]);
$name = $argv[2];
$ops = $argv[3] ?? '100000';

if (str_ends_with($name, 'memory')) {
    echo json_encode($name === 'memory' ? Memory::perWatcher($loop) : Memory::overTimerCycles($loop)), "\n";
    exit;
}

$workload = match (true) {
    str_starts_with($name, 'timer') => TimerWorkloads::setUp($loop, $name),
    str_starts_with($name, 'curl') => CurlWorkload::setUp($loop, (int) substr($name, strlen('curl'))),
    default => SocketWorkloads::setUp($loop, $name),
};
$workload->warmUp();
if ($ops !== 'serve') {
    echo json_encode($workload->measure((int) $ops)), "\n";
    exit;
}
echo "{}\n";
while (($line = fgets(STDIN)) !== false) {
    echo json_encode($workload->measure((int) $line)), "\n";
}
