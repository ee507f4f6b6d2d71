<?php

/**
 * Fetches URLs side by side with Guzzle, while a timer of the same loop says how many are left.
 *
 *     php fetch.php URL...
 */

declare(strict_types=1);

use Example\Guzzle\LoopHandler;
use GuzzleHttp\Client;
use GuzzleHttp\HandlerStack;
use GuzzleHttp\Promise\Utils;
use Poll\React\PollLoop;
use Psr\Http\Message\ResponseInterface;

require 'vendor/autoload.php';
require __DIR__ . '/LoopHandler.php';

$left = $argc - 1;
if ($left === 0) {
    fwrite(STDERR, "Usage: fetch.php URL...\n");
    exit(2);
}

$loop = PollLoop::install();
$client = new Client(['handler' => HandlerStack::create(new LoopHandler($loop)), 'timeout' => 60]);
$progress = $loop->addPeriodicTimer(0.5, static function () use (&$left): void {
    echo "waiting for $left\n";
});

$status = 0;
foreach (array_slice($argv, 1) as $url) {
    $client->getAsync($url)->then(
        static fn (ResponseInterface $reply) => "{$reply->getStatusCode()}, {$reply->getBody()->getSize()} bytes",
        static function (Throwable $failure) use (&$status): string {
            $status = 1;
            return strtok($failure->getMessage(), "\n");
        },
    )->then(static function (string $outcome) use ($loop, $progress, $url, &$left): void {
        echo "$url: $outcome\n";
        if (--$left === 0) {
            $loop->cancelTimer($progress);
        }
    });
}
// A request that was refused before it reached the handler waits in this queue.
Utils::queue()->run();
$loop->run();
exit($status);
