<?php

namespace Poll\Tests\Model;

use SocketPollHandle;
use StreamPollHandle;

/** One end of a socket pair, in any of the forms that it can be watched in. */
final class Connection extends Source
{
    /** So that it is always writable. */
    private const MOST_WRITES = 40;

    private self $peer;
    /** What the script reads from: the socket's stream, or a wrapper around it. */
    private $stream;
    private ?\Socket $imported = null;
    /** Bytes that the peer sent and the script has not read, in the kernel or in a buffer. */
    private int $unread = 0;
    private int $writes = 0;
    private bool $isShutDown = false;
    private bool $hasHungUp = false;

    private function __construct(private $socket, private string $form)
    {
        stream_set_blocking($socket, false);
        $this->stream = $form === 'wrapper' ? Wrapper::around($socket) : $socket;
        match ($form) {
            'filtered stream' => stream_filter_append($socket, 'string.toupper', STREAM_FILTER_READ),
            'unbuffered stream' => stream_set_read_buffer($socket, 0),
            default => null,
        };
        $this->handle = match ($form) {
            'user handle' => new UserHandle(descriptor_of($socket)),
            'Socket' => new SocketPollHandle($this->imported = socket_import_stream($socket)),
            default => new StreamPollHandle($this->stream),
        };
    }

    public static function pair(): array
    {
        $forms = ['stream', 'stream', 'stream', 'unbuffered stream', 'filtered stream', 'wrapper', 'user handle'];
        if (extension_loaded('sockets') && class_exists('SocketPollHandle', false)) {
            $forms[] = 'Socket';
        }
        $sockets = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        [$one, $other] = array_map(fn ($socket) => new self($socket, World::pick($forms)), $sockets);
        [$one->peer, $other->peer] = [$other, $one];
        return [$one, $other];
    }

    public function kind(): string
    {
        return $this->form;
    }

    public function handle(): object
    {
        $isFresh = $this->handle instanceof StreamPollHandle && World::oneIn(2);
        return $isFresh ? new StreamPollHandle($this->stream) : $this->handle;
    }

    public function interests(): array
    {
        [$read, $write] = [POLL_EVENT_READ, POLL_EVENT_WRITE];
        return [$read, $read, $read, $write, $read | $write, $read | POLL_EVENT_RDHUP, POLL_EVENT_HUP];
    }

    public function suits(Loop $loop): bool
    {
        return $loop->hasRfcNames || $this->form !== 'user handle';
    }

    public function isShareable(): bool
    {
        return true;
    }

    public function modelsEdges(): bool
    {
        return true;
    }

    public function readiness(Watch $watch, array $period): array
    {
        $seesBuffers = $this->handle instanceof StreamPollHandle && !($watch->mask & POLL_EVENT_ET);
        $bytes = $this->unread - ($seesBuffers ? 0 : $this->buffered());
        $isGone = $this->peer->hasHungUp;
        $isAtEnd = $isGone || $this->peer->isShutDown;
        $events = POLL_EVENT_WRITE
            | ($bytes > 0 || $isAtEnd ? POLL_EVENT_READ : 0)
            | ($isAtEnd ? POLL_EVENT_RDHUP : 0)
            | ($isGone || ($isAtEnd && $this->isShutDown) ? POLL_EVENT_HUP : 0);
        // A peer that left bytes unread has reset the connection, until a read takes that error.
        return [$events, $events | ($isGone ? POLL_EVENT_ERROR : 0)];
    }

    public function poke(): void
    {
        if ($this->isInherited) {
            return;
        }
        $lot = mt_rand(0, 39);
        if ($lot >= 20) {
            $bytes = World::oneIn(2) ? @fgets($this->stream) : @fread($this->stream, World::pick([1, 3, 8192]));
            $this->unread -= strlen((string) $bytes);
            // A read makes room, which may count as an edge for the writer.
            array_map(fn ($watch) => $watch->edge = $watch->edge ?: null, $this->peer->watches);
        } elseif ($this->isShutDown || $this->peer->hasHungUp) {
            return;
        } elseif ($lot === 0) {
            $this->isShutDown = stream_socket_shutdown($this->socket, STREAM_SHUT_WR);
            array_map(fn ($watch) => $watch->edge = $watch->edge ?: null, $this->watches);
            $this->peer->signalEdge();
        } elseif (++$this->writes <= self::MOST_WRITES) {
            $this->peer->unread += fwrite($this->socket, str_repeat("line\n", mt_rand(1, 3)));
            $this->peer->signalEdge();
        }
    }

    public function compareWithSelect(): void
    {
        if (!$this->isClosed && str_ends_with($this->form, 'stream') && $this->form !== 'filtered stream') {
            [$read, $none] = [[$this->stream], null];
            $isReadable = $this->unread > 0 || $this->peer->hasHungUp || $this->peer->isShutDown;
            World::check(stream_select($read, $none, $none, 0) === (int) $isReadable, 'stream_select() disagrees');
            World::saw('comparisons with stream_select()');
        }
    }

    public function dispose(): void
    {
        if ($this->form === 'user handle') {
            // Nothing announces the close of a descriptor that is known only by its number.
            parent::dispose();
            $this->handle->descriptor = -1;
        }
        $this->closed();
        $this->hasHungUp = !$this->isInherited;
        $this->hasHungUp && $this->peer->signalEdge();
        if ($this->imported && World::oneIn(2)) {
            socket_close($this->imported);
        }
        foreach (World::oneIn(2) ? [$this->stream, $this->socket] : [$this->socket, $this->stream] as $stream) {
            is_resource($stream) && fclose($stream);
        }
    }

    private function buffered(): int
    {
        $streams = $this->stream === $this->socket ? [$this->socket] : [$this->socket, $this->stream];
        return array_sum(array_map(fn ($stream) => @stream_get_meta_data($stream)['unread_bytes'], $streams));
    }

    private function signalEdge(): void
    {
        foreach ($this->watches as $watch) {
            $watch->edge = $watch->mask & POLL_EVENT_READ ? true : ($watch->edge ?: null);
        }
    }
}
