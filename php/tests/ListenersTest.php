<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\AnyLoop;

/** What the engine does for a listener reaches each loop. phpt/listeners has the details. */
final class ListenersTest extends TestCase
{
    private const LISTEN = '
        $options = stream_context_create(["socket" => ["backlog" => 512]]);
        stream_set_blocking($listener = stream_socket_server("tcp://127.0.0.1:0", context: $options), false);
        echo "listening on ", stream_socket_get_name($listener, false), "\n";
    ';

    public static function fullServers()
    {
        foreach (AnyLoop::ours() as $name => $kind) {
            yield "$name, one at a time" => [$kind, 'if'];
            yield "$name, until none is left" => [$kind, 'while'];
        }
    }

    /** @dataProvider fullServers */
    public function testAFullServerRestsAndRecovers($kind, $keyword)
    {
        $server = AnyLoop::spawn($kind, 'posix_setrlimit(POSIX_RLIMIT_NOFILE, 80, 80);' . self::LISTEN . '
            $loop->onReadable($listener, function () use ($loop, $listener, &$calls) {
                $calls++;
                ' . $keyword . ' ($client = @stream_socket_accept($listener, 0)) {
                    $loop->onReadable($client, function ($cancel) use ($client, &$calls) {
                        for ($files = []; $file = @fopen("/dev/null", "r"); $files[] = $file);
                        fread($client, 1) ? fwrite($client, count($files) . " $calls\n") : $cancel() . fclose($client);
                    });
                }
            });
            $loop->run();
        ');
        $address = $server->expect('/listening on (\S+)/')[1];
        $clients = array_map(fn () => stream_socket_client($address), range(1, 150));
        $server->expect('/limit of 80 open files/');
        $ask = fn ($client) => fwrite($client, '?') ? sscanf((string) fgets($client), '%d %d') : [];

        [$free, $calls] = $ask($clients[0]);
        usleep(100_000);
        self::assertSame([10, [10, $calls]], [$free, $ask($clients[0])]);
        foreach ($clients as $client) {
            self::assertGreaterThanOrEqual(10, $ask($client)[0]);
            fclose($client);
        }
        self::assertSame(2, substr_count($server->output(), "\n"));
    }

    /**
     * @testWith ["react"]
     *           ["revolt"]
     *           ["workerman"]
     */
    public function testForkedWorkersTakeLastingConnectionsInTurn($library)
    {
        $server = AnyLoop::spawn([$library, 'auto'], self::LISTEN . '
            $loop->onReadable($listener, function () use ($loop, $listener) {
                if ($client = @stream_socket_accept($listener, 0)) {
                    fwrite($client, getmypid() . "\n");
                    $loop->onReadable($client, fn () => exit);
                }
            });
            foreach (range(1, 4) as $_) {
                pcntl_fork() || pcntl_alarm(150) || $loop->run();
            }
            echo "forked\n";
            while (pcntl_wait($status) > 0);
        ');
        $address = $server->expect('/listening on (\S+)\nforked/')[1];
        $workers = $server->children();
        $sleeps = fn ($pid) => str_contains(file_get_contents("/proc/$pid/stat"), ') S ');
        $visit = function () use ($address, $workers, $sleeps, &$clients) {
            while (array_filter($workers, $sleeps) !== $workers) {
                usleep(100);
            }

            return (int) fgets($clients[] = stream_socket_client($address));
        };
        // A worker takes its place in the queue once it has accepted beside another.
        for ($ids = []; count($ids) < 2000 && count(array_unique(array_slice($ids, -4))) < 4; $ids[] = $visit()) {
        }
        array_map($visit, range(1, 100));
        $shares = array_count_values(array_map($visit, range(1, 200)));
        $clients = [];
        $server->succeed();

        self::assertLessThanOrEqual(55, max($shares), json_encode($shares));
    }
}
