<?php

namespace Poll\Tests\Soak;

use PollContext;
use PollWatcher;
use RuntimeException;
use StreamPollHandle;
use TimerHandle;

/** Sends a request, checks the reply and pauses. Now and then it leaves, politely or not, and comes back. */
final class Client
{
    private const REQUEST = "GET / HTTP/1.1\r\nHost: soak\r\n\r\n";
    private const REPLY = '~^HTTP/1\.1 200 OK\r\n([^\r\n]+\r\n)+\r\nHello\n$~D';

    private $socket = null;
    private ?PollWatcher $watcher = null;
    private string $request = '';
    private string $unsent = '';
    private string $reply = '';

    public function __construct(private PollContext $context, private Server $server, private float $end)
    {
        $this->pause();
    }

    /** Returns false once it has finished. */
    public function proceed(): bool
    {
        if ($this->watcher) {
            $this->exchange();
        } elseif (microtime(true) < $this->end) {
            $this->begin();
        } else {
            $this->socket = null;
            return false;
        }
        return true;
    }

    private function pause(): void
    {
        $this->context->add(new TimerHandle(mt_rand(0, 400)), POLL_EVENT_READ, $this);
    }

    private function begin(): void
    {
        if (!$this->socket) {
            $this->socket = stream_socket_client($this->server->address, timeout: 60);
            stream_set_blocking($this->socket, false);
            ++$this->server->connections;
        }
        // The largest ones fill the kernel's buffers, so that the server needs write interest.
        $size = mt_rand(0, 999) ? mt_rand(1, 500) : 2_000_000;
        $this->request = $this->server->isHttp ? self::REQUEST : str_repeat(random_bytes(2), $size);
        [$this->unsent, $this->reply] = [$this->request, ''];
        $this->watcher = $this->context->add(new StreamPollHandle($this->socket), POLL_EVENT_WRITE, $this);
    }

    private function exchange(): void
    {
        $this->unsent = substr($this->unsent, fwrite($this->socket, $this->unsent));
        $this->watcher->modifyEvents(POLL_EVENT_READ | ($this->unsent === '' ? 0 : POLL_EVENT_WRITE));
        $this->reply .= stream_get_contents($this->socket);
        $isHttp = $this->server->isHttp;
        if ($isHttp ? !str_ends_with($this->reply, "Hello\n") : strlen($this->reply) < strlen($this->request)) {
            feof($this->socket) && throw new RuntimeException("the {$this->server->name} server hung up");
            return;
        }
        if ($isHttp ? !preg_match(self::REPLY, $this->reply) : $this->reply !== $this->request) {
            throw new RuntimeException("the {$this->server->name} server gave a wrong reply");
        }
        ++$this->server->replies;
        $this->server->bytes += strlen($this->reply);
        $this->watcher->remove();
        $this->watcher = null;
        $lot = mt_rand(0, 19);
        if ($lot < 2) {
            // The reply to a last request finds the socket closed, which resets the connection.
            $lot === 0 && fwrite($this->socket, self::REQUEST);
            $this->socket = null;
        }
        $this->pause();
    }
}
