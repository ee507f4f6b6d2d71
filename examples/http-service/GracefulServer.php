<?php

declare(strict_types=1);

namespace Example\HttpService;

use Psr\Http\Message\ResponseInterface;
use Psr\Http\Message\ServerRequestInterface;
use React\EventLoop\Loop;
use React\Http\HttpServer;
use React\Promise\PromiseInterface;
use React\Socket\ConnectionInterface;
use React\Socket\ServerInterface;
use React\Stream\ReadableStreamInterface;

/** An HttpServer that knows which of its connections are in the middle of a request. */
final class GracefulServer implements \Countable
{
    /** Seconds for which a drain keeps idle connections, since a request may be on its way. */
    private const GRACE = 0.5;

    /** @var array<string, ConnectionInterface> by the client's address */
    private array $connections = [];

    /** @var array<string, int> when each last sent a byte or was answered, in nanoseconds */
    private array $lastActive = [];

    /** @var array<string, bool> those with a request in flight: false while it arrives, true while it is served */
    private array $busy = [];

    private ?\Closure $onDrained = null;

    public function __construct(
        private readonly ServerInterface $socket,
        callable $application,
        float $idleTimeout,
    ) {
        // Before listen(), so that a connection is marked busy before its request is parsed.
        $socket->on('connection', $this->track(...));
        $socket->on('error', self::log(...));
        $http = new HttpServer($this->serve(...), $application);
        $http->on('error', self::log(...));
        $http->listen($socket);
        Loop::addPeriodicTimer($idleTimeout / 4, fn () => $this->closeSilent($idleTimeout));
    }

    /** Stops accepting, and calls back once every request in flight is answered. */
    public function drain(\Closure $onDrained): void
    {
        $this->onDrained = $onDrained;
        $this->socket->close();
        Loop::addPeriodicTimer(self::GRACE, function (): void {
            foreach (array_diff_key($this->connections, $this->busy) as $connection) {
                $connection->end();
            }
        });
        $this->finishIfDrained();
    }

    public function count(): int
    {
        return count($this->connections);
    }

    private function track(ConnectionInterface $connection): void
    {
        $address = parse_url((string) $connection->getRemoteAddress());
        if (!isset($address['port'])) {
            $connection->close();
            return;
        }
        $client = "{$address['host']}:{$address['port']}";
        ($this->connections[$client] ?? null)?->close();
        $this->connections[$client] = $connection;
        $this->lastActive[$client] = hrtime(true);
        $connection->on('data', function () use ($client): void {
            $this->busy[$client] ??= false;
            $this->lastActive[$client] = hrtime(true);
        });
        $connection->on('close', function () use ($client): void {
            unset($this->connections[$client], $this->lastActive[$client], $this->busy[$client]);
            $this->finishIfDrained();
        });
    }

    private function finishIfDrained(): void
    {
        if ($this->onDrained && !$this->connections) {
            ($this->onDrained)();
        }
    }

    /** If the application fails, react/http answers 500 and closes the connection. */
    private function serve(ServerRequestInterface $request, callable $application): mixed
    {
        $server = $request->getServerParams();
        $client = ($server['REMOTE_ADDR'] ?? '') . ':' . ($server['REMOTE_PORT'] ?? '');
        if (isset($this->connections[$client])) {
            $this->busy[$client] = true;
        }
        $respond = function (ResponseInterface $response) use ($client): ResponseInterface {
            $body = $response->getBody();
            if ($body instanceof ReadableStreamInterface && $body->isReadable()) {
                $body->on('close', fn () => $this->markIdle($client));
            } else {
                $this->markIdle($client);
            }
            return $this->onDrained ? $response->withHeader('Connection', 'close') : $response;
        };
        $result = $application($request);

        return $result instanceof PromiseInterface ? $result->then($respond) : $respond($result);
    }

    private function markIdle(string $client): void
    {
        if (isset($this->connections[$client])) {
            unset($this->busy[$client]);
            $this->lastActive[$client] = hrtime(true);
        }
    }

    private function closeSilent(float $timeout): void
    {
        $threshold = hrtime(true) - $timeout * 1e9;
        foreach ($this->lastActive as $client => $time) {
            if ($time < $threshold && empty($this->busy[$client])) {
                $this->connections[$client]->close();
            }
        }
    }

    private static function log(\Throwable $error): void
    {
        fwrite(STDERR, ($error->getPrevious() ?? $error->getMessage()) . "\n");
    }
}
