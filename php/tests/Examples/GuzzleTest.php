<?php

namespace Poll\Tests\Examples;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;

/** The test is the web server, so it decides when each request is answered. */
final class GuzzleTest extends TestCase
{
    private const EXAMPLE = Process::ROOT . '/examples/guzzle';

    private $listener;
    private $url;

    protected function setUp(): void
    {
        $this->listener = stream_socket_server('tcp://127.0.0.1:0');
        $this->url = 'http://' . stream_socket_get_name($this->listener, false);
    }

    public function testRequestsWaitSideBySideWhileTheLoopGoesOn()
    {
        $fetch = self::php(self::EXAMPLE . '/fetch.php', "$this->url/slow", "$this->url/moved");
        $clients = $this->accept() + $this->accept();
        $fetch->expect('/waiting for 2/');

        self::answer($clients['/moved'], "302 Found\r\nLocation: /large", '');
        self::answer($this->accept()['/large'], '200 OK', str_repeat('x', 3_000_000));
        $fetch->expect('/waiting for 1/');
        self::answer($clients['/slow'], '200 OK', 'late');

        self::assertSame(
            "$this->url/moved: 200, 3000000 bytes\n$this->url/slow: 200, 4 bytes\n",
            preg_replace('/^waiting for \d\n/m', '', $fetch->succeed()),
        );
    }

    public function testReportsEachFailure()
    {
        $fetch = self::php(self::EXAMPLE . '/fetch.php', "$this->url/missing", "$this->url/cut");
        $clients = $this->accept() + $this->accept();
        self::answer($clients['/missing'], '404 Not Found', '');
        fclose($clients['/cut']);

        self::assertSame(1, $fetch->wait());
        self::assertMatchesRegularExpression('~/missing: .*404 Not Found~', $fetch->output());
        self::assertStringContainsString('/cut: cURL error 52', $fetch->output());
    }

    public function testACancelledRequestLetsTheLoopEnd()
    {
        $script = self::php('-r', 'require "vendor/autoload.php"; require $argv[1];
            $loop = Poll\React\PollLoop::install();
            $stack = GuzzleHttp\HandlerStack::create(new Example\Guzzle\LoopHandler($loop));
            $client = new GuzzleHttp\Client(["handler" => $stack]);
            $promises = [$client->getAsync("$argv[2]/begun"), $client->getAsync($argv[2], ["delay" => 600_000])];
            $loop->addSignal(SIGTERM, $cancel = function () use ($loop, $promises, &$cancel) {
                $loop->removeSignal(SIGTERM, $cancel);
                array_map(fn ($promise) => $promise->cancel(), $promises);
            });
            $loop->run();
            echo "Guzzle ", $client::MAJOR_VERSION, ": ", $promises[0]->getState(), " ", $promises[1]->getState();
        ', self::EXAMPLE . '/LoopHandler.php', $this->url);
        $clients = $this->accept();
        $script->signal(SIGTERM);

        self::assertSame('Guzzle 7: rejected rejected', $script->succeed());
        self::assertSame(['/begun'], array_keys($clients));
    }

    private static function php(...$arguments)
    {
        $command = Process::phpCommand('-dinclude_path=' . __DIR__ . '/guzzle', ...$arguments);

        return new Process($command, ['no_proxy' => '*', 'NO_PROXY' => '*']);
    }

    /** Returns the next connection, under the path that it asks for. */
    private function accept()
    {
        $client = stream_socket_accept($this->listener, 60);

        return [explode(' ', stream_get_line($client, 8192, "\r\n\r\n"))[1] => $client];
    }

    private static function answer($client, $status, $body)
    {
        fwrite($client, "HTTP/1.1 $status\r\nConnection: close\r\nContent-Length: " . strlen($body) . "\r\n\r\n$body");
        fclose($client);
    }
}
