<?php

namespace Poll\Tests\Examples;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;

final class HttpServiceTest extends TestCase
{
    private const SERVER = Process::ROOT . '/examples/http-service/server.php';
    private const GET = "GET / HTTP/1.1\r\nHost: test\r\n\r\n";
    private const GET_SLOW = "GET /slow HTTP/1.1\r\nHost: test\r\n\r\n";

    private $server;
    private $address;

    protected function tearDown(): void
    {
        $this->server = null;
    }

    public function testHolds5000ConnectionsAndFinishesTheirRequestsOnSigterm()
    {
        $this->start(6000, '--deadline=120');
        for ($i = 0; $i < 5000; $i++) {
            self::assertSame("Hello\n", self::receive($clients[] = $this->send(self::GET)));
        }
        foreach ($clients as $client) {
            fwrite($client, self::GET);
        }
        self::assertSame(array_fill(0, 5000, "Hello\n"), array_map(self::receive(...), $clients));

        $halfSent = array_pop($clients);
        fwrite($halfSent, "POST / HTTP/1.1\r\nHost: test\r\nContent-Length: 4\r\n\r\nab");
        $slow = array_slice($clients, 0, 500);
        foreach ($slow as $client) {
            fwrite($client, self::GET_SLOW);
        }
        $this->server->signal(SIGTERM);
        $this->server->expect('/Stopping/');

        self::assertFalse(@stream_socket_client($this->address));
        self::assertSame(array_fill(0, 500, "Worth the wait\n"), array_map(self::receive(...), $slow));
        self::assertSame([''], array_unique(array_map('stream_get_contents', $clients)));
        fwrite($halfSent, 'cd');
        self::assertMatchesRegularExpression('/Connection: close.*Hello\n$/s', stream_get_contents($halfSent));
        self::assertMatchesRegularExpression('/^Listening.*\nStopping\n$/D', $this->server->succeed());
    }

    public function testCutsOffAStalledRequestAtTheDeadline()
    {
        $this->start(1024, '--deadline=1');
        $stalled = $this->send('GET / HT');
        self::receive($this->send(self::GET));
        $start = microtime(true);
        $this->server->signal(SIGTERM);

        self::assertSame(1, $this->server->wait());
        self::assertGreaterThanOrEqual(1, microtime(true) - $start);
        self::assertStringContainsString('still busy at the deadline', $this->server->output());
    }

    public function testClosesSilentConnectionsButNotThoseItIsServing()
    {
        $this->start(1024, '--idle-timeout=1');
        $silent = $this->send('GET / HT');

        self::assertSame("Worth the wait\n", self::receive($this->send(self::GET_SLOW)));
        self::assertSame('', stream_get_contents($silent));
        self::assertTrue(feof($silent));
    }

    public function testClientsPastTheDescriptorLimitWaitTheirTurn()
    {
        $this->start(100);
        $clients = array_map($this->send(...), array_fill(0, 300, self::GET));
        $this->server->expect('/limit of 100 open files/');
        foreach ($clients as $client) {
            self::assertSame("Hello\n", self::receive($client));
            fclose($client);
        }
        $this->server->signal(SIGINT);

        $output = '/^Listening.*\npoll: .* limit of 100 open files.*\nStopping\n$/D';
        self::assertMatchesRegularExpression($output, $this->server->succeed());
    }

    private function start($descriptorLimit, ...$options)
    {
        $command = Process::phpCommand(self::SERVER, '--listen=127.0.0.1:0', ...$options);
        $this->server = new Process(['prlimit', "--nofile=$descriptorLimit", ...$command]);
        $this->address = $this->server->expect('/Listening on (\S+) .*PollLoop/')[1];
    }

    private function send($request)
    {
        fwrite($client = stream_socket_client($this->address), $request);

        return $client;
    }

    private static function receive($client)
    {
        $head = (string) stream_get_line($client, 4096, "\r\n\r\n");

        return preg_match('/^HTTP.1.1 200.*Content-Length: (\d+)/s', $head, $match)
            ? stream_get_contents($client, $match[1])
            : $head;
    }
}
