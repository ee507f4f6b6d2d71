<?php

declare(strict_types=1);

namespace Poll\Bench\App;

use Poll\Bench\Usage;

/**
 * A server, written as a framework's users write it. It knows nothing of the loop that it runs on.
 *
 * A message comes back to its sender. Its first byte can ask for more: j joins the room, b goes to the whole room
 * instead, and q ends the connection after the reply. Over HTTP, the body of a response is the request's path.
 */
abstract class Server
{
    protected const IDLE_SECONDS = 600;
    protected const SOCKET_OPTIONS = ['backlog' => 4096, 'tcp_nodelay' => true];

    /** @var list<object> the connections that have joined */
    protected array $room = [];

    /**
     * @param bool $http whether the framework's HTTP server answers, in place of the message server
     * @param bool $timeouts whether each message sets its connection's idle timeout anew
     * @param ?string $certificate for TLS, a file with the certificate and its key
     * @param int $workers for Workerman, how many processes serve
     * @param bool $reusePort for Workerman, whether each of them has a listener of its own
     */
    final public function __construct(
        protected readonly bool $http,
        protected readonly bool $timeouts,
        protected readonly ?string $certificate,
        protected readonly int $workers,
        protected readonly bool $reusePort,
    ) {
    }

    /**
     * Calls announce(), and then mark() whenever standard input is readable.
     *
     * @param class-string $loopClass
     */
    abstract public function run(string $loopClass): void;

    protected static function announce(string $address): void
    {
        echo json_encode(['pid' => getmypid(), 'port' => parse_url($address, PHP_URL_PORT)]) . "\n";
    }

    /** Answers a line of input with a getrusage() call, which shows a Counter where to count. False at the end. */
    protected static function mark(): bool
    {
        if (fgets(STDIN) === false) {
            return false;
        }
        Usage::cpuNs();
        echo "{}\n";

        return true;
    }
}
