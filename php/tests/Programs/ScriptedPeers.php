<?php

namespace Poll\Tests\Programs;

use Amp\ByteStream\ReadableResourceStream;
use Amp\ByteStream\WritableResourceStream;
use Poll\Tests\Support\AnyLoop;
use React\Socket\Connection;
use Workerman\Connection\TcpConnection;

/**
 * A library's own connection class answers peers that send, read, half-close, close and reset as a seed says, on TCP
 * and Unix sockets. It prints all that each connection sees, turn by turn.
 */
final class ScriptedPeers
{
    private const TURNS = 80;
    private const NO_LINGER = ['l_onoff' => 1, 'l_linger' => 0];
    private const ACTIONS = [
        'send', 'send', 'burst', 'quit', 'read', 'half-close', 'close', 'reset', 'pause', 'resume', 'resume',
    ];

    private $turn = 0;
    private $peers = [];

    /** By name, a function that pauses or resumes the connection. */
    private $pausers = [];

    public function __construct(private AnyLoop $loop, $seed)
    {
        mt_srand($seed);
        if ($loop->library === 'revolt') {
            $frameworks = getenv('FRAMEWORKS');
            spl_autoload_register(function ($class) use ($frameworks) {
                $paths = ['Amp\ByteStream\\' => 'byte-stream/src/', 'Amp\\' => 'amp/src/', '\\' => '/'];
                str_starts_with($class, 'Amp\\') && require "$frameworks/" . strtr($class, $paths) . '.php';
            });
            foreach (['functions', 'Future/functions', 'Internal/functions'] as $file) {
                require "$frameworks/amp/src/$file.php";
            }
        }
    }

    public function play()
    {
        $clock = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        $this->loop->onReadable($clock[0], fn () => exit('An idle stream was reported'));
        $this->loop->onWritable($clock[1], function () {
            ++$this->turn > self::TURNS && exit("parent ends\n");
            echo "turn $this->turn\n";
            for ($count = mt_rand(0, 3); $count--;) {
                count($this->peers) < 4 ? $this->connect() : $this->act(array_rand($this->peers));
            }
        });
        $this->loop->run();
    }

    private function connect()
    {
        if ($isTcp = mt_rand(0, 1)) {
            $listener = stream_socket_server('tcp://127.0.0.1:0', context: $context = self::undelayed());
            $address = stream_socket_get_name($listener, false);
            $pair = [stream_socket_client($address, context: $context), stream_socket_accept($listener)];
        } else {
            $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        }
        $name = ($isTcp ? 'tcp ' : 'unix ') . count($this->pausers);
        stream_set_blocking($this->peers[$name] = $pair[0], false);
        $say = function ($event) use ($name) {
            echo "$name $event\n";
        };
        $this->pausers[$name] = $this->{$this->loop->library}($pair[1], $say);
    }

    private function act($name)
    {
        $peer = $this->peers[$name];
        echo $action = self::ACTIONS[array_rand(self::ACTIONS)], " $name\n";
        // Loopback TCP takes a small burst whole. A Unix socket takes more than a connection reads at once.
        $burst = str_starts_with($name, 'tcp') ? 4000 : 100_000;
        match ($action) {
            'send', 'quit' => @fwrite($peer, $action),
            'burst' => @fwrite($peer, str_repeat('x', $burst)),
            'read' => print strlen((string) @fread($peer, 8192)) . "\n",
            'half-close' => @stream_socket_shutdown($peer, STREAM_SHUT_WR),
            'close' => @stream_get_contents($peer),
            'reset' => socket_set_option(socket_import_stream($peer), SOL_SOCKET, SO_LINGER, self::NO_LINGER),
            default => $this->pausers[$name]($action === 'pause'),
        };
        if ($action === 'close' || $action === 'reset') {
            fclose($peer);
            unset($this->peers[$name]);
        }
    }

    private function react($socket, $say)
    {
        $connection = new Connection($socket, $this->loop->real);
        $connection->on('data', function ($data) use ($connection, $say) {
            $say('data ' . strlen($data));
            $data === 'quit' ? $connection->end("bye\n") : $connection->write("ok\n");
        });
        foreach (['end', 'error', 'close'] as $event) {
            $connection->on($event, fn () => $say($event));
        }

        return fn ($pauses) => $pauses ? $connection->pause() : $connection->resume();
    }

    private function workerman($socket, $say)
    {
        $connection = new TcpConnection($this->loop->real, $socket, 'peer:0');
        $connection->onMessage = function ($connection, $data) use ($say) {
            $say('data ' . strlen($data));
            $data === 'quit' ? $connection->close("bye\n") : $connection->send("ok\n");
        };
        foreach (['onError', 'onClose', 'onBufferDrain'] as $event) {
            $connection->$event = fn () => $say($event);
        }

        return fn ($pauses) => is_resource($socket) && ($pauses ? $connection->pauseRecv() : $connection->resumeRecv());
    }

    private function revolt($socket, $say)
    {
        \Revolt\EventLoop::getDriver() === $this->loop->real || \Revolt\EventLoop::setDriver($this->loop->real);
        [$in, $out, $pause] = [new ReadableResourceStream($socket), new WritableResourceStream($socket), null];
        \Amp\async(function () use ($in, $out, $say, &$pause) {
            try {
                while (($data = $in->read()) !== null && $data !== 'quit') {
                    $say('data ' . strlen($data));
                    $out->write("ok\n");
                    $pause?->getFuture()->await();
                }
                $say('end');
            } catch (\Amp\ByteStream\StreamException) {
                $say('error');
            }
            $in->close();
            $out->close();
        });

        return function ($pauses) use (&$pause) {
            $pauses || $pause?->complete();
            $pause = $pauses ? $pause ?? new \Amp\DeferredFuture() : null;
        };
    }

    private static function undelayed()
    {
        return stream_context_create(['socket' => ['tcp_nodelay' => true]]);
    }
}
