<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\AnyLoop;
use Poll\Tests\Support\Process;

/** pg_socket() gives a new stream each time, on a descriptor that libpq may close and open anew. */
final class BorrowedDescriptorsTest extends TestCase
{
    /** Enough of PostgreSQL for libpq to connect: AuthenticationOk, the version and ReadyForQuery, then a notice. */
    private const SERVER = '
        $listener = stream_socket_server("tcp://127.0.0.1:0");
        echo stream_socket_get_name($listener, false), "\n";
        fread($client = stream_socket_accept($listener, 60), 1000);
        $send = fn ($type, $body) => fwrite($client, $type . pack("N", 4 + strlen($body)) . $body);
        usleep(20_000);
        array_map($send, ["R", "S", "Z"], [pack("N", 0), "server_version\x0015.0\0", "I"]);
        fread($client, 1000);
        $send("N", "Mhello\0\0");
        fread($client, 1000);
    ';

    private const PLAIN = 'sslmode=disable gssencmode=disable';

    public static function all()
    {
        return AnyLoop::all();
    }

    /** @dataProvider all */
    public function testTwoStreamsShareADescriptor(...$kind)
    {
        $server = Process::php('-r', self::SERVER);
        $database = pg_connect('host=127.0.0.1 port=' . $server->expect('/:(\d+)\n/')[1] . ' ' . self::PLAIN);
        $loop = new AnyLoop(...$kind);
        $deadline = $loop->after(20, fn () => self::fail('A callback did not run'));
        $loop->onReadable(pg_socket($database), function ($cancel) use ($deadline, &$seen) {
            $seen[] = 'readable';
            $cancel();
            $deadline();
        });
        $loop->onWritable(pg_socket($database), function ($cancel) use ($database, &$seen) {
            $seen[] = 'writable';
            $cancel();
            pg_send_query($database, 'SELECT');
        });
        $loop->run();
        $server->signal(SIGKILL);

        self::assertSame(['writable', 'readable'], $seen);
    }

    /**
     * As with `host=localhost` and a server that has only IPv4.
     *
     * @dataProvider all
     */
    public function testFollowsLibpqToItsSecondAddress(...$kind)
    {
        socket_bind($refusing = socket_create(AF_INET, SOCK_STREAM, 0), '127.0.0.1');
        socket_getsockname($refusing, $address, $closedPort);
        $server = Process::php('-r', self::SERVER);
        $ports = "$closedPort," . $server->expect('/:(\d+)\n/')[1];
        $loop = new AnyLoop(...$kind);
        $database = pg_connect("host=127.0.0.1,127.0.0.1 port=$ports " . self::PLAIN, PGSQL_CONNECT_ASYNC);
        $cancellers = [$loop->after(20, fn () => self::fail('It never connected'))];
        $step = function () use ($database, &$cancellers, &$state) {
            if (in_array($state = pg_connect_poll($database), [PGSQL_POLLING_OK, PGSQL_POLLING_FAILED], true)) {
                array_map('call_user_func', $cancellers);
            }
        };
        array_push($cancellers, $loop->onReadable($socket = pg_socket($database), $step));
        array_push($cancellers, $loop->onWritable($socket, $step));
        $loop->run();

        self::assertSame(PGSQL_POLLING_OK, $state);
    }
}
