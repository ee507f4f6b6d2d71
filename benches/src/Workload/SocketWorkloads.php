<?php

declare(strict_types=1);

namespace Poll\Bench\Workload;

use Closure;
use Poll\Bench\Loop;
use Poll\Bench\Quit;
use Poll\Bench\Tally;

/** Sets up the workloads on Unix socket pairs. One operation is one delivered event in all of them. */
final class SocketWorkloads
{
    public const MANY = 9000;

    /** Few enough pairs for stream_select(). */
    private const FEW = 400;
    private const BUSY = 100;

    /** Keeps the unwatched ends open. */
    private static array $pairs = [];

    public static function setUp(Loop $loop, string $name): Workload
    {
        if (preg_match('/^select(\d+)$/', $name, $match)) {
            return self::select((int) $match[1]);
        }
        $sockets = $loop->sockets();
        if (preg_match('/^pingpong(\d+)$/', $name, $match)) {
            return new Workload($sockets->echo(self::bouncing(1, $match[1] + 1)));
        }

        return match ($name) {
            'batch' => self::batch($sockets->echo(self::bouncing(self::BUSY, self::MANY))),
            'buffered' => new Workload($sockets->echo(self::bouncing(1, self::FEW + 1, buffered: true))),
            'dispatch' => self::dispatch($sockets),
            'churn' => new Workload($sockets->churn(self::readable()[0])),
            'toggle' => new Workload($sockets->toggle(self::pair()[0])),
            default => Quit::fail("unknown workload $name"),
        };
    }

    /** Non-blocking, and by default unbuffered, as event-loop libraries set their sockets up. */
    public static function pair(bool $buffered = false): array
    {
        $pair = @stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0) ?: Quit::skip('out of descriptors');
        foreach ($pair as $stream) {
            stream_set_blocking($stream, false);
            if (!$buffered) {
                stream_set_read_buffer($stream, 0);
            }
        }

        return self::$pairs[] = $pair;
    }

    /** A pair whose first end is readable. */
    public static function readable(): array
    {
        $pair = self::pair();
        fwrite($pair[1], 'x');

        return $pair;
    }

    /** The streams to watch: one end of each pair, and both of those that have a message in them. */
    private static function bouncing(int $busy, int $total, bool $buffered = false): array
    {
        $watched = [];
        for ($i = 0; $i < $total; ++$i) {
            [$watched[], $other] = self::pair($buffered);
            if ($i % intdiv($total, $busy) === 0) {
                $watched[] = $other;
                fwrite($other, str_repeat('m', Sockets::MESSAGE_LENGTH));
            }
        }

        return $watched;
    }

    private static function batch(Closure $run): Workload
    {
        // The last pass may run over.
        return new Workload($run, self::BUSY, static fn (int $ops): ?int =>
            Tally::$events >= $ops && Tally::$events < $ops + self::BUSY ? Tally::$events : null);
    }

    private static function dispatch(Sockets $sockets): Workload
    {
        // Both ends of each pair, which keeps the descriptors within stream_select()'s reach.
        $watched = [];
        while (count($watched) < Sockets::DISPATCHED) {
            [$watched[], $watched[]] = $pair = self::readable();
            fwrite($pair[0], 'x');
        }

        return new Workload($sockets->dispatch($watched), Sockets::DISPATCHED, static fn (int $ops): ?int =>
            Tally::$events === $ops && Tally::$sum * 2 === $ops * (Sockets::DISPATCHED - 1) ? $ops : null);
    }

    /** One of the streams is readable, and nothing reads it, so that the call is all that is measured. */
    private static function select(int $count): Workload
    {
        $streams = [self::readable()[0]];
        while (count($streams) < $count) {
            array_push($streams, ...self::pair());
        }
        $streams = array_slice($streams, 0, $count);

        return new Workload(static function (int $ops) use ($streams): void {
            $none = null;
            $n = 0;
            for ($i = 0; $i < $ops; ++$i) {
                $read = $streams;
                $n += \stream_select($read, $none, $none, 0);
            }
            Tally::$events += $n;
        });
    }
}
