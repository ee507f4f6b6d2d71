<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

/** A workload within one process. A turn is a few milliseconds long, and gives CPU nanoseconds per operation. */
final class WorkerPlayer implements Player
{
    private const TURN_NS = 4_000_000;

    private readonly Process $worker;
    private int $ops = 100;

    public function __construct(string $name, Contender $contender, string $workload)
    {
        $this->worker = new Process("$name on $workload", $contender->command('worker.php', $workload, 'serve'));
    }

    /** Counts that many operations, in place of turns. */
    public static function counter(string $name, Contender $contender, string $workload, int $ops): Counter
    {
        [$label, $command] = ["$name on $workload", $contender->command('worker.php', $workload, (string) $ops)];

        return new Counter($label, static function (array $tool) use ($label, $command): ?int {
            $worker = new Process($label, [...$tool, ...$command]);
            $answer = $worker->greeting();
            $worker->finish();

            return $answer['ops'] ?? null;
        });
    }

    public function ready(): bool
    {
        return $this->worker->greeting() !== null;
    }

    public function turn(): float
    {
        ['ops' => $ops, 'cpu_ns' => $cpu] = $this->worker->ask((string) $this->ops);
        $each = max(1, $cpu) / $ops;
        $this->ops = (int) min(10 * $ops, ceil(self::TURN_NS / $each));

        return $each;
    }

    /** The worker has checked each turn. */
    public function finish(): void
    {
    }
}
