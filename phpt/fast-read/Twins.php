<?php

namespace Poll\Tests;

use PollContext;
use RuntimeException;

/** Two connections that get the same random bytes and reads. The first is left to PHP, and the second is watched. */
final class Twins
{
    /** @var array<string, int> How often each thing of interest happened. */
    public static array $seen = [];

    private array $connections;
    private PollContext $context;
    /** The position that reading all that was sent would reach. */
    private int $sent;
    /** The position of the last urgent byte. */
    private int $mark = -1;
    private bool $hasEnded = false;

    public function __construct(private int $seed)
    {
        mt_srand($seed);
        $this->connections = [connection(), connection()];
        watch($this->context = context(), $this->connections[1][0]);
        $this->saw(($isReset = (bool) mt_rand(0, 1)) ? 'resets' : 'closes');
        foreach ($this->connections as [$stream, , $peer]) {
            // A close with bytes unread is a reset.
            $isReset && fwrite($stream, 'x') && stream_socket_recvfrom($peer, 1, STREAM_PEEK);
            $this->sent = ftell($stream);
        }
    }

    public function run(): void
    {
        for ($left = mt_rand(5, 40); $left > 0; $left--) {
            match ([0, 0, 0, 0, 1, 2, 2, 2, 2, 3, 4][mt_rand(0, 10)]) {
                0 => $this->send(),
                1 => $this->sendUrgent(),
                2 => $this->compareContents([1, 7, 100, 8192, 65536, 1 << 20][mt_rand(0, 5)]),
                3 => $this->compareOtherCall(),
                4 => mt_rand(0, 3) || $this->end(),
            };
        }
        $this->end();
        $this->compareContents(1 << 20);
        $this->compareContents(1 << 20);
        $watched = $this->connections[1][0];
        $this->same('the position at the end', [$this->sent, true], [ftell($watched), feof($watched)]);
    }

    private function send(): void
    {
        if (!$this->hasEnded && $this->sent - ftell($this->connections[0][0]) < 10000) {
            $bytes = substr(str_repeat(mt_rand() . "\0\xff\n", 1500), 0, mt_rand(2, [9, 200, 5000][mt_rand(0, 2)]));
            $this->sent += strlen($bytes);
            foreach ($this->connections as [, $descriptor, $peer]) {
                deliver($descriptor, fn () => fwrite($peer, $bytes));
            }
        }
    }

    /** One at a time: a second would turn the first into a common byte. */
    private function sendUrgent(): void
    {
        if (!$this->hasEnded && ftell($this->connections[0][0]) > $this->mark) {
            $this->mark = $this->sent;
            foreach ($this->connections as [$stream, , $peer]) {
                stream_socket_sendto($peer, '!', STREAM_OOB);
                $urgent = [$stream];
                stream_select($none, $none, $urgent, PATIENCE / 1000);
            }
        }
    }

    private function end(): void
    {
        if (!$this->hasEnded) {
            $this->hasEnded = true;
            foreach ($this->connections as [, $descriptor, $peer]) {
                deliver($descriptor, fn () => fclose($peer));
            }
        }
    }

    private function compareContents(int $length): void
    {
        [[$plain], [$watched]] = $this->connections;
        [$expected, $found] = [stream_get_contents($plain, $length), stream_get_contents($watched, $length)];
        if ($found !== $expected) {
            $this->same('where a short read stopped', $this->mark, ftell($watched));
            $this->same('the reports of the rest', 1, count($this->context->wait(0)));
            $found .= stream_get_contents($watched, $length - strlen($found));
            $this->saw('bytes one call later');
        }
        $this->same('the bytes', $expected, $found);
        if (has_met_end($plain) && !has_met_end($watched)) {
            $this->same('the reports of the end', 1, count($this->context->wait(0)));
            $this->same('the bytes at the end', '', stream_get_contents($watched, $length));
            $this->saw('ends one call later');
        }
        $this->compare('the state', fn ($stream) => [ftell($stream), ['uri' => ''] + stream_get_meta_data($stream)]);
    }

    private function compareOtherCall(): void
    {
        $length = mt_rand(2, 300);
        $this->compare('another call', [
            fn ($stream) => fread($stream, $length),
            fn ($stream) => fgets($stream, $length),
            fn ($stream) => stream_get_contents($stream),
            fn ($stream) => feof($stream),
        ][mt_rand(0, 3)]);
    }

    private function compare(string $what, callable $call): void
    {
        $this->same($what, $call($this->connections[0][0]), $call($this->connections[1][0]));
    }

    private function same(string $what, mixed $expected, mixed $found): void
    {
        if ($found !== $expected) {
            $values = array_map(fn ($value) => substr(var_export($value, true), 0, 400), [$found, $expected]);
            throw new RuntimeException("seed $this->seed, $what: " . implode(', not ', $values));
        }
    }

    private function saw(string $what): void
    {
        self::$seen[$what] = (self::$seen[$what] ?? 0) + 1;
    }
}
