<?php

// An echo server in AMPHP's manner: a fiber for each client, and a new timeout for each wait.
// With the argument `stock` it runs on Revolt's own driver.

use Revolt\EventLoop;

require 'vendor/autoload.php';

if (($argv[1] ?? '') === 'stock') {
    EventLoop::setDriver(new EventLoop\Driver\StreamSelectDriver());
}

$await = function (string $callback): void {
    $suspension = EventLoop::getSuspension();
    $timeout = EventLoop::delay(600, fn () => $suspension->throw(new RuntimeException('a client has stalled')));
    EventLoop::enable($callback);
    $suspension->suspend();
    EventLoop::disable($callback);
    EventLoop::cancel($timeout);
};
$serve = function ($client) use ($await): void {
    stream_set_blocking($client, false);
    stream_set_read_buffer($client, 0);
    $suspension = EventLoop::getSuspension();
    $readable = EventLoop::disable(EventLoop::onReadable($client, fn () => $suspension->resume()));
    $writable = EventLoop::disable(EventLoop::onWritable($client, fn () => $suspension->resume()));
    do {
        $await($readable);
        $bytes = (string) @stream_get_contents($client, 65536);
        while (($sent = @fwrite($client, $bytes)) !== false && ($bytes = substr($bytes, $sent)) !== '') {
            $await($writable);
        }
    } while ($sent !== false && !feof($client));
    EventLoop::cancel($readable);
    EventLoop::cancel($writable);
    fclose($client);
};

$options = stream_context_create(['socket' => ['backlog' => 4096]]);
$listener = stream_socket_server('tcp://127.0.0.1:0', context: $options);
EventLoop::onReadable($listener, fn () => EventLoop::queue($serve, stream_socket_accept($listener)));
EventLoop::onSignal(SIGUSR1, function () {
    // By then the spare fibers are freed.
    EventLoop::delay(0.5, function () {
        echo memory_get_usage() >> 10, "\n";
    });
});
// The signal's descriptors must be open before the soak counts them.
EventLoop::delay(0.01, function () use ($listener) {
    echo 'Listening on ', stream_socket_get_name($listener, false), ' with ', EventLoop::getDriver()::class, "\n";
});
EventLoop::run();
