<?php

// An echo server and its clients, once on ReactPHP and once on Revolt. Nothing here names the loops under test.

use React\EventLoop\Loop;
use Revolt\EventLoop;

require __DIR__ . '/vendor/autoload.php';

const CLIENTS = 50;

/** $onReadable takes a stream and a callback, and returns the closure that stops watching. */
$serve = function (object $loop, Closure $onReadable) {
    $options = stream_context_create(['socket' => ['backlog' => CLIENTS]]);
    $listener = stream_socket_server('tcp://127.0.0.1:0', context: $options);
    $once = function ($stream, $callback) use ($onReadable) {
        $stop = $onReadable($stream, function () use (&$stop, $stream, $callback) {
            $stop();
            $callback($stream);
        });
    };
    $stopListening = $onReadable($listener, function () use ($listener, $once) {
        $once(stream_socket_accept($listener), fn ($peer) => fwrite($peer, fgets($peer)));
    });
    $replies = 0;
    for ($number = 0; $number < CLIENTS; $number++) {
        fwrite($client = stream_socket_client('tcp://' . stream_socket_get_name($listener, false)), "$number\n");
        $once($client, function ($client) use ($number, &$replies, $loop, $stopListening) {
            fgets($client) === "$number\n" or throw new RuntimeException('A wrong reply');
            if (++$replies === CLIENTS) {
                echo $loop::class, ": $replies replies\n";
                $stopListening();
            }
        });
    }
};

$serve(Loop::get(), function ($stream, $callback) {
    Loop::addReadStream($stream, $callback);
    return fn () => Loop::removeReadStream($stream);
});
Loop::run();

$serve(EventLoop::getDriver(), function ($stream, $callback) {
    $id = EventLoop::onReadable($stream, $callback);
    return fn () => EventLoop::cancel($id);
});
EventLoop::run();
