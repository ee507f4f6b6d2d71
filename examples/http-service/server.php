<?php

/**
 * A react/http service that holds thousands of keep-alive connections and stops without dropping a request.
 *
 *     php server.php [--listen=127.0.0.1:8080] [--idle-timeout=120] [--deadline=10]
 */

declare(strict_types=1);

use Example\HttpService\GracefulServer;
use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\Http\Message\Response;
use React\Promise\Promise;
use React\Promise\PromiseInterface;
use React\Socket\SocketServer;

require 'vendor/autoload.php';
require __DIR__ . '/GracefulServer.php';

$options = getopt('', ['listen:', 'idle-timeout:', 'deadline:'], $rest)
    + ['listen' => '127.0.0.1:8080', 'idle-timeout' => 120, 'deadline' => 10];
$seconds = ['options' => ['min_range' => 0.001]];
$idleTimeout = filter_var($options['idle-timeout'], FILTER_VALIDATE_FLOAT, $seconds);
$deadline = filter_var($options['deadline'], FILTER_VALIDATE_FLOAT, $seconds);
if (!$idleTimeout || !$deadline || !is_string($options['listen']) || $rest < $argc) {
    fwrite(STDERR, "Usage: server.php [--listen=IP:PORT] [--idle-timeout=SECONDS] [--deadline=SECONDS]\n");
    exit(2);
}

// A PollLoop, since php-poll/loops is installed.
$loop = Loop::get();

$application = static function (ServerRequestInterface $request) use ($loop): Response|PromiseInterface {
    if ($request->getUri()->getPath() === '/slow') {
        // The timer stands for a query to a database.
        return new Promise(static function (callable $resolve) use ($loop): void {
            $loop->addTimer(2, static fn () => $resolve(Response::plaintext("Worth the wait\n")));
        });
    }

    return Response::plaintext("Hello\n");
};

$socket = new SocketServer("tcp://{$options['listen']}", ['tcp' => ['backlog' => 4096]]);
$server = new GracefulServer($socket, $application, $idleTimeout);

$status = 0;
$stop = static function () use ($loop, $server, $deadline, &$status): void {
    $server->drain($loop->stop(...));
    echo "Stopping\n";
    $loop->addTimer($deadline, static function () use ($loop, $server, &$status): void {
        fwrite(STDERR, 'Connections still busy at the deadline: ' . count($server) . "\n");
        $status = 1;
        $loop->stop();
    });
};
$loop->addSignal(SignalHandle::SIGTERM, $stop);
$loop->addSignal(SignalHandle::SIGINT, $stop);

echo "Listening on {$socket->getAddress()} with " . $loop::class . "\n";
$loop->run();
exit($status);
