<?php

declare(strict_types=1);

namespace Poll\Bench\Workload;

use Closure;
use Poll\Bench\Loop;
use Poll\Bench\Quit;
use Poll\Bench\Tally;

/** Sets up the timer workloads, named timer-fire, -cancel, -replace and -restart with the number of standing timers. */
final class TimerWorkloads
{
    private const BATCH = 1000;

    /** Few enough that the queue stays nearly full while they are replaced. */
    private const REPLACED_AT_ONCE = 100;
    private const HOUR_MS = 3_600_000;

    public static function setUp(Loop $loop, string $name): Workload
    {
        if (!preg_match('/^timer-(fire|cancel|replace|restart)([1-9]\d*)$/', $name, $match)) {
            Quit::fail("unknown workload $name");
        }
        $standing = (int) $match[2];
        $timers = $loop->timers();
        mt_srand(1);
        // Or the cycle collector's walks over the standing timers would outweigh the queue.
        gc_disable();
        $timers->stand(self::random($standing, self::HOUR_MS, 2 * self::HOUR_MS));

        return match ($match[1]) {
            'fire' => new Workload(static function (int $ops) use ($timers): void {
                for ($left = $ops; $left > 0; $left -= self::BATCH) {
                    $timers->fire(self::BATCH);
                }
            }, self::BATCH),
            // The first of these would fire, and fail the run, if cancelling did nothing.
            'cancel' => self::batches($timers, self::BATCH, self::enough($standing, static fn (): Closure =>
                $timers->cancel([1, ...self::random(self::BATCH - 1, self::HOUR_MS, 2 * self::HOUR_MS)]))),
            'replace' => self::replacing($timers, $standing),
            'restart' => self::batches($timers, self::BATCH, self::enough($standing, static fn (): Closure =>
                $timers->restart(self::random(self::BATCH, 0, $standing - 1)))),
        };
    }

    /** No timer is twice in a batch, so each has been through a pass of the loop, and stands in its queue. */
    private static function replacing(Timers $timers, int $standing): Workload
    {
        $indexes = range(0, $standing - 1);
        shuffle($indexes);
        $size = min($standing, self::REPLACED_AT_ONCE);
        $batches = array_map(
            static fn (array $some): Closure =>
                $timers->replace(array_combine($some, self::random($size, self::HOUR_MS, 2 * self::HOUR_MS))),
            array_slice(array_chunk($indexes, $size), 0, intdiv($standing, $size)),
        );

        return self::batches($timers, $size, $batches);
    }

    /**
     * As many different operations as standing timers, or a large queue would be used only where cached.
     *
     * @return list<Closure>
     */
    private static function enough(int $standing, Closure $makeBatch): array
    {
        return array_map($makeBatch, range(1, max(1, intdiv($standing, self::BATCH))));
    }

    /**
     * One timer fires after each batch, so that the loop has to do any work that it put off.
     *
     * @param list<Closure> $batches each of $size operations
     */
    private static function batches(Timers $timers, int $size, array $batches): Workload
    {
        $run = static function (int $ops) use ($timers, $size, $batches): void {
            static $next = 0;
            for ($left = $ops; $left > 0; $left -= $size) {
                $batches[$next++ % count($batches)]();
                $timers->fire(1);
            }
        };

        return new Workload($run, $size, static fn (int $ops): ?int => Tally::$events * $size === $ops ? $ops : null);
    }

    /** @return list<int> */
    private static function random(int $count, int $least, int $most): array
    {
        return array_map(static fn (): int => mt_rand($least, $most), range(1, $count));
    }
}
