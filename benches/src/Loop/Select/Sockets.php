<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Select;

use Closure;
use Poll\Bench\Quit;
use Poll\Bench\Tally;
use Poll\Bench\Workload;
use ValueError;

final class Sockets extends Workload\Sockets
{
    public function echo(array $streams): Closure
    {
        self::requireSelectable($streams);

        return function (int $ops) use ($streams): void {
            $none = null;
            $n = 0;
            while ($n < $ops) {
                $read = $streams;
                \stream_select($read, $none, $none, null);
                foreach ($read as $s) {
                    if (\fwrite($s, \fread($s, 8192)) !== self::MESSAGE_LENGTH) {
                        Quit::fail('short echo');
                    }
                    ++$n;
                }
            }
            Tally::$events += $n;
        };
    }

    public function dispatch(array $streams): Closure
    {
        self::requireSelectable($streams);
        $data = \array_keys($streams);

        return function (int $ops) use ($streams, $data): void {
            $none = null;
            $n = $sum = 0;
            for ($left = $ops; $left > 0; $left -= self::DISPATCHED) {
                $read = $streams;
                \stream_select($read, $none, $none, 0);
                foreach ($read as $key => $s) {
                    ++$n;
                    $sum += $data[$key];
                }
            }
            Tally::$events += $n;
            Tally::$sum += $sum;
        };
    }

    public function churn(mixed $stream): Closure
    {
        return function (int $ops) use ($stream): void {
            $none = null;
            $watched = [];
            $n = 0;
            for ($i = 0; $i < $ops; ++$i) {
                $watched[(int) $stream] = $stream;
                $read = $watched;
                \stream_select($read, $none, $none, 0);
                foreach ($read as $ready) {
                    ++$n;
                }
                unset($watched[(int) $stream]);
            }
            Tally::$events += $n;
        };
    }

    public function toggle(mixed $stream): Closure
    {
        return function (int $ops) use ($stream): void {
            $none = null;
            $readers = [$stream];
            $writers = [];
            $n = 0;
            for ($i = 0; $i < $ops; ++$i) {
                $writers[0] = $stream;
                $read = $readers;
                $write = $writers;
                \stream_select($read, $write, $none, 0);
                foreach ($write as $ready) {
                    ++$n;
                }
                unset($writers[0]);
            }
            Tally::$events += $n;
        };
    }

    public function watch(array $streams, array &$slots): void
    {
        Quit::skip('has no watchers');
    }

    private static function requireSelectable(array $streams): void
    {
        $none = null;
        try {
            $selectable = @\stream_select($streams, $none, $none, 0) !== false;
        } catch (ValueError) {
            $selectable = false;
        }
        $selectable || Quit::skip('descriptors past FD_SETSIZE');
    }
}
