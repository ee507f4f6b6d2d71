<?php

declare(strict_types=1);

namespace Poll\Bench\App;

use Amp\ByteStream\ReadableResourceStream;
use Amp\ByteStream\WritableResourceStream;
use Amp\Http\Server\DefaultErrorHandler;
use Amp\Http\Server\Driver\DefaultHttpDriverFactory;
use Amp\Http\Server\Request;
use Amp\Http\Server\RequestHandler\ClosureRequestHandler;
use Amp\Http\Server\Response;
use Amp\Http\Server\SocketHttpServer;
use Amp\Socket\BindContext;
use Amp\TimeoutCancellation;
use Poll\Bench\Quit;
use Psr\Log\NullLogger;
use Revolt\EventLoop;

final class AmpServer extends Server
{
    public function run(string $loopClass): void
    {
        EventLoop::setDriver(new $loopClass());
        self::announce($this->http ? self::listenForHttp() : $this->listen());
        EventLoop::onReadable(STDIN, static function (): void {
            self::mark() || exit;
        });
        EventLoop::run();
    }

    /** Returns the address. */
    private static function listenForHttp(): string
    {
        $server = SocketHttpServer::createForDirectAccess(
            $logger = new NullLogger(),
            enableCompression: false,
            connectionLimit: PHP_INT_MAX,
            httpDriverFactory: new DefaultHttpDriverFactory($logger, self::IDLE_SECONDS, self::IDLE_SECONDS),
        );
        $options = (new BindContext())->withBacklog(self::SOCKET_OPTIONS['backlog'])->withTcpNoDelay();
        $server->expose('127.0.0.1:0', $options);
        $respond = static fn (Request $request): Response => new Response(body: $request->getUri()->getPath());
        $server->start(new ClosureRequestHandler($respond), new DefaultErrorHandler());

        return $server->getServers()[0]->getAddress()->toString();
    }

    /** Returns the address. Each connection has a fiber of its own: the one that accepted it. */
    private function listen(): string
    {
        $options = ['socket' => self::SOCKET_OPTIONS, 'ssl' => ['local_cert' => $this->certificate]];
        $listener = stream_socket_server('tcp://127.0.0.1:0', context: stream_context_create($options));
        stream_set_blocking($listener, false);
        EventLoop::onReadable($listener, function (string $id, $listener): void {
            if ($socket = @\stream_socket_accept($listener, 0)) {
                $this->certificate === null || self::shakeHands($socket);
                $this->serve(new ReadableResourceStream($socket), new WritableResourceStream($socket));
            }
        });

        return stream_socket_get_name($listener, false);
    }

    private function serve(ReadableResourceStream $in, WritableResourceStream $out): void
    {
        while (($message = $in->read($this->timeouts ? new TimeoutCancellation(self::IDLE_SECONDS) : null)) !== null) {
            if ($message[0] === 'j') {
                $this->room[] = $out;
            }
            if ($message[0] === 'b') {
                foreach ($this->room as $member) {
                    $member->write($message);
                }
            } else {
                $out->write($message);
            }
            if ($message[0] === 'q') {
                break;
            }
        }
        $in->close();
        $out->close();
    }

    /** @param resource $socket */
    private static function shakeHands($socket): void
    {
        stream_set_blocking($socket, false);
        $suspension = EventLoop::getSuspension();
        $id = EventLoop::onReadable($socket, static fn () => $suspension->resume());
        while (($done = stream_socket_enable_crypto($socket, true, STREAM_CRYPTO_METHOD_TLS_SERVER)) === 0) {
            $suspension->suspend();
        }
        $done || Quit::fail('a TLS handshake failed');
        // The first message must be there before read() is called: see AppRows::connections().
        $suspension->suspend();
        EventLoop::cancel($id);
    }
}
