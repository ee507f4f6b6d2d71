<?php

// usage: workerman-server.php COMMAND, with DIRECTORY and ADDRESS in the environment
// An ordinary Workerman program, in which no line chooses a loop. It answers each line.

use Workerman\Connection\TcpConnection;
use Workerman\Timer;
use Workerman\Worker;

require 'vendor/autoload.php';

Worker::$pidFile = getenv('DIRECTORY') . '/pid';
Worker::$statusFile = getenv('DIRECTORY') . '/status';
Worker::$logFile = getenv('DIRECTORY') . '/log';
// The master kills a worker that has not stopped by then, as on a busy machine.
Worker::$stopTimeout = 60;
TcpConnection::$defaultMaxSendBufferSize = 64 << 20;

$worker = new Worker('text://' . getenv('ADDRESS'));
$worker->count = 2;
$worker->onWorkerStart = fn () => print 'started ' . getmypid() . ' on ' . Worker::getEventLoop()::class . "\n";
$worker->onWorkerReload = fn () => print 'reloaded ' . getmypid() . "\n";
$worker->onWorkerStop = fn () => print 'stopped ' . getmypid() . "\n";
$worker->onMessage = function (TcpConnection $client, $line) {
    if ($line === 'large') {
        $client->send(implode(' ', range(1, 2_000_000)));
    } elseif ($line === 'count') {
        $timer = Timer::repeat(0.01, function () use ($client, &$timer, &$count) {
            $client->send((string) ++$count);
            if ($count === 3) {
                Timer::del($timer);
                Timer::delay(0.05, fn () => $client->send('done'));
            }
        });
    } else {
        $client->send($line);
    }
};
Worker::runAll();
