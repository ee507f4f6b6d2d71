<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Closure;
use Poll\Bench\Quit;

/** Counts what a process does between its two getrusage() calls. Unlike times, counts hold on a busy machine. */
final class Counter
{
    /**
     * @param Closure(list<string>): ?int $run runs the process to its end, with those words before its command.
     *     It returns the number of operations, or null if the process skipped its job.
     */
    public function __construct(private readonly string $label, private readonly Closure $run)
    {
    }

    /** @return ?array<string, float> per operation, by name; null if the process skipped its job */
    public function systemCalls(): ?array
    {
        [$ops, $log] = $this->record(static fn (string $file): array => ['strace', '-f', '-o', $file]);
        if ($ops === null) {
            return null;
        }
        $parts = preg_split('/^\d+ +getrusage\(.*/m', $log);
        count($parts) === 3 || Quit::fail("$this->label: strace did not see two getrusage() calls");
        preg_match_all('/^\d+ +\K\w+(?=\()/m', $parts[1], $names);

        return array_map(static fn (int $calls): float => $calls / $ops, array_count_values($names[0]));
    }

    /** Per operation, in user space. */
    public function instructions(): float
    {
        [$ops, $log] = $this->record(static fn (string $file): array => [
            ...['valgrind', '--quiet', '--tool=callgrind', '--dump-before=getrusage', '--combine-dumps=yes'],
            "--callgrind-out-file=$file.%p",
        ]);
        preg_match_all('/^totals: (\d+)/m', $log, $totals);
        count($totals[1]) >= 2 || Quit::fail("$this->label: callgrind did not see two getrusage() calls");

        return $totals[1][1] / $ops;
    }

    /** @return array{?int, string} the operations, and the tool's log of the process that called getrusage() */
    private function record(Closure $toolForFile): array
    {
        $file = tempnam(getenv('POLL_SCRATCH'), 'log');
        $ops = ($this->run)($toolForFile($file));
        $logs = preg_grep('/getrusage\(|Trigger: --dump-before/', array_map('file_get_contents', glob("$file*")));
        array_map('unlink', glob("$file*"));

        return [$ops, (string) reset($logs)];
    }
}
