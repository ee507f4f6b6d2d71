<?php

// usage: gateway-worker.php COMMAND. GatewayWorker's three kinds of process, which echo WebSocket messages.

use GatewayWorker\BusinessWorker;
use GatewayWorker\Gateway;
use GatewayWorker\Register;
use Workerman\Worker;

require 'vendor/autoload.php';

[$address, $registerAddress, $innerAddress] = explode(' ', getenv('ADDRESSES'));

new Register("text://$registerAddress");

$gateway = new Gateway("websocket://$address");
$gateway->registerAddress = $registerAddress;
$gateway->startPort = parse_url($innerAddress, PHP_URL_PORT);
$gateway->onBusinessWorkerConnected = fn () => print "ready\n";

$business = new BusinessWorker();
$business->registerAddress = $registerAddress;
$business->eventHandler = (new class {
    public static function onMessage($client, $message)
    {
        GatewayWorker\Lib\Gateway::sendToClient($client, $message);
    }
})::class;

Worker::runAll();
