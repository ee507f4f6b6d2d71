<?php

declare(strict_types=1);

namespace Poll\Bench\App;

use Workerman\Connection\TcpConnection;
use Workerman\Events\EventInterface;
use Workerman\Protocols\Http\Request;
use Workerman\Worker;

/** A master, and the workers that it forks. */
final class WorkermanServer extends Server
{
    public function run(string $loopClass): void
    {
        $master = getmypid();
        // So that the group can be killed at the end. Workerman's own stop takes a second.
        posix_setpgid($master, $master);
        Worker::$command = 'start -q';
        Worker::$pidFile = getenv('POLL_SCRATCH') . "/$master.pid";
        Worker::$statusFile = getenv('POLL_SCRATCH') . "/$master.status";
        Worker::$logFile = '/dev/null';
        Worker::$eventLoopClass = $loopClass;
        // Standard output is for the runner. A master only greets, and a worker speaks only of errors.
        Worker::$outputStream = fopen('/dev/null', 'w');
        Worker::$onWorkerExit = static function (): void {
            Worker::getStatus() === Worker::STATUS_SHUTDOWN || Worker::stopAll(1);
        };

        // Not port 0, which would give each listener another port.
        $address = stream_socket_get_name(stream_socket_server('tcp://127.0.0.1:0'), false);
        $options = ['socket' => self::SOCKET_OPTIONS, 'ssl' => ['local_cert' => $this->certificate]];
        $worker = new Worker(($this->http ? 'http' : 'tcp') . "://$address", $options);
        $worker->transport = $this->certificate === null ? 'tcp' : 'ssl';
        $worker->count = $this->workers;
        $worker->reusePort = $this->reusePort;
        if ($this->http) {
            $worker->onMessage = self::respond(...);
        } else {
            $worker->onConnect = fn (TcpConnection $client) => $this->serve(Worker::getEventLoop(), $client);
        }
        $worker->onWorkerStart = static function (Worker $worker) use ($address, $master): void {
            Worker::$outputStream = STDERR;
            $loop = Worker::getEventLoop();
            $loop->delay(0.001, static fn () => self::announce($address));
            if ($worker->id === 0) {
                $loop->onReadable(STDIN, static fn () => self::mark() || posix_kill(-$master, SIGKILL));
            }
        };
        Worker::runAll();
    }

    private static function respond(TcpConnection $client, Request $request): void
    {
        $request->header('connection') === 'close' ? $client->close($request->path()) : $client->send($request->path());
    }

    private function serve(EventInterface $loop, TcpConnection $client): void
    {
        $timer = 0;
        $client->onMessage = function (TcpConnection $client, string $message) use ($loop, &$timer): void {
            if ($this->timeouts) {
                $timer && $loop->offDelay($timer);
                $timer = $loop->delay(self::IDLE_SECONDS, $client->close(...));
            }
            if ($message[0] === 'j') {
                $this->room[] = $client;
            }
            if ($message[0] === 'b') {
                foreach ($this->room as $member) {
                    $member->send($message);
                }
            } elseif ($message[0] === 'q') {
                $client->close($message);
            } else {
                $client->send($message);
            }
        };
    }
}
