<?php

declare(strict_types=1);

namespace Poll\Bench\App;

use Poll\Bench\Usage;

/**
 * A message server, written as a framework's users write it. It knows nothing of the loop that it runs on.
 *
 * A message comes back to its sender. Its first byte can ask for more: j joins the room, b goes to the whole room
 * instead, and q ends the connection after the reply.
 */
abstract class Server
{
    protected const IDLE_SECONDS = 600;
    protected const SOCKET_OPTIONS = ['backlog' => 4096, 'tcp_nodelay' => true];

    /** @var list<object> the connections that have joined */
    protected array $room = [];

    /**
     * @param bool $timeouts whether each message sets its connection's idle timeout anew
     * @param ?string $certificate for TLS, a file with the certificate and its key
     */
    final public function __construct(protected readonly bool $timeouts, protected readonly ?string $certificate)
    {
    }

    /** Calls announce(), and then report() whenever standard input is readable. */
    abstract public function run(object $loop): void;

    /** @return resource */
    protected function listen()
    {
        $options = ['socket' => self::SOCKET_OPTIONS, 'ssl' => ['local_cert' => $this->certificate]];
        $listener = stream_socket_server('tcp://127.0.0.1:0', context: stream_context_create($options));
        stream_set_blocking($listener, false);
        self::announce(stream_socket_get_name($listener, false));

        return $listener;
    }

    protected static function announce(string $address): void
    {
        echo json_encode(['port' => parse_url($address, PHP_URL_PORT)]), "\n";
    }

    protected static function report(): void
    {
        if (fgets(STDIN) === false) {
            exit;
        }
        echo json_encode(['cpu_ns' => Usage::cpuNs()]), "\n";
    }
}
