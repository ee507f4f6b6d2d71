<?php

// An echo server on Workerman's own classes, from the checkout that POLL_WORKERMAN names. It has one worker process.

use Workerman\Connection\TcpConnection;
use Workerman\Timer;
use Workerman\Worker;

require 'vendor/autoload.php';

// Workerman needs the package workerman/coroutine: where Composer puts it, or in a checkout beside its own.
$loader = new Composer\Autoload\ClassLoader();
foreach (['vendor/workerman', '..'] as $place) {
    $source = getenv('POLL_WORKERMAN') . "/$place/coroutine/src";
    $loader->addPsr4('Workerman\\', $source);
    $loader->addPsr4('Workerman\\Coroutine\\', $source);
}
$loader->register();

Worker::$command = 'start -q';
Worker::$pidFile = "$argv[1]/workerman.pid";
Worker::$statusFile = "$argv[1]/workerman.status";
Worker::$logFile = '/dev/null';

$worker = new Worker('tcp://127.0.0.1:0');
$worker->onWorkerStart = function (Worker $worker) {
    echo 'Listening on ', stream_socket_get_name($worker->getMainSocket(), false);
    echo ' with ', Worker::getEventLoop()::class, ' in process ', getmypid(), "\n";
};
$worker->onMessage = function (TcpConnection $client, string $bytes) {
    Timer::del($client->context->timeout ?? 0);
    $client->context->timeout = Timer::add(600, $client->close(...), persistent: false);
    $client->send($bytes);
};
$worker->onBufferFull = fn (TcpConnection $client) => $client->pauseRecv();
$worker->onBufferDrain = fn (TcpConnection $client) => $client->resumeRecv();
$worker->onClose = fn (TcpConnection $client) => Timer::del($client->context->timeout ?? 0);
Worker::runAll();
