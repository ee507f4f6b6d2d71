<?php

declare(strict_types=1);

namespace Poll\Bench\Workload;

use Closure;
use Poll\Bench\Loop;
use Poll\Bench\Quit;
use Poll\Bench\Tally;

/** The workloads that measure bytes, on PHP's heap and resident. */
final class Memory
{
    /** @return array{Heap: float, Resident: float} */
    public static function perWatcher(Loop $loop): array
    {
        $sockets = $loop->sockets();
        $streams = $slots = range(1, SocketWorkloads::MANY);
        foreach (array_keys($slots) as $i) {
            [$streams[$i], $peer] = SocketWorkloads::pair();
        }
        $slots[0] = null; // unshares the array before the measurement
        fwrite($peer, 'x');
        // A collection within the measurement would give some peers' objects a table of properties each.
        gc_collect_cycles();
        $growth = self::growth(static function () use ($sockets, $streams, &$slots): void {
            $sockets->watch($streams, $slots);
        });
        Tally::$events === 1 || Quit::fail(Tally::$events . ' events, expected 1');

        return array_map(static fn (int $bytes): float => round($bytes / SocketWorkloads::MANY), $growth);
    }

    /** @return array{Heap: int, Resident: int} */
    public static function overTimerCycles(Loop $loop): array
    {
        $workload = TimerWorkloads::setUp($loop, 'timer-cancel1000');
        $workload->measure(20_000);

        return self::growth(static fn (): array => $workload->measure(1_000_000));
    }

    /** @return array{Heap: int, Resident: int} */
    private static function growth(Closure $work): array
    {
        self::resident(); // its first call allocates
        $resident = self::resident();
        $heap = memory_get_usage();
        $work();

        return ['Heap' => memory_get_usage() - $heap, 'Resident' => self::resident() - $resident];
    }

    private static function resident(): int
    {
        preg_match('/^Anonymous:\s+(\d+) kB/m', file_get_contents('/proc/self/smaps_rollup'), $match);

        return $match[1] * 1024;
    }
}
