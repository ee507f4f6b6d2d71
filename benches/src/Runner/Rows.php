<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Closure;
use Poll\Bench\Quit;
use Poll\Bench\Report\ScalingChart;
use Poll\Bench\Report\Svg;

/** Runs a row by name, and enters its figures on the scoreboard. */
final class Rows
{
    private const GROUPS = [
        'sockets' => [
            'pingpong0', 'pingpong400', 'pingpong9000', 'batch', 'dispatch', 'churn', 'connect', 'toggle', 'toggle2',
        ],
        'styles' => ['four-calls', 'buffered', 'buffered-batch'],
        'timers' => [
            'timer-fire1000', 'timer-cancel1000', 'timer-replace1000', 'timer-restart1000',
            'timer-scale', 'timer-memory',
        ],
        'curl' => ['curl1000'],
        'tcp' => ['tcp900', 'tcp10000'],
        'footprint' => ['memory', 'scaling'],
    ];

    private const IDLE_SIZES = [0, 10, 100, 400, 1000, 3000, 9000];

    /** A server's turn is far longer than a worker's. */
    private const SERVER_TIME_FACTOR = 6;

    public function __construct(
        private readonly Roster $roster,
        private readonly Scoreboard $board,
        private readonly Options $options,
        private readonly AppRows $apps,
    ) {
    }

    /** @return list<string> the rows that the options ask for */
    public function wanted(): array
    {
        $names = $this->options->names ?: match (true) {
            $this->options->counting => ['sockets'],
            $this->options->appsChart !== null => ['apps'],
            default => ['apps', ...array_keys(self::GROUPS)],
        };
        $expand = static fn (string $name): array => self::GROUPS[$name] ?? (AppRow::group($name) ?: [$name]);
        $rows = array_merge(...array_map($expand, $names));

        return array_unique($this->options->scalingChart === null ? $rows : [...$rows, 'scaling']);
    }

    /** @return Closure(): void */
    public function find(string $row): Closure
    {
        $app = AppRow::tryNamed($row);
        if ($this->options->tls && $app === null) {
            Quit::fail("--tls is for the rows of apps, and $row is not one");
        }

        return match (true) {
            $app !== null => fn () => $this->apps->run($app),
            $row === 'memory' => fn () => $this->bytes($row, 'Bytes per watcher'),
            $row === 'timer-memory' => fn () => $this->bytes($row, 'Bytes gained over a million timers cancelled'),
            $row === 'timer-scale' => $this->timerScale(...),
            $row === 'scaling' => $this->scaling(...),
            (bool) preg_match('/^tcp([1-9]\d+)$/', $row, $match) => fn () => $this->serve($row, (int) $match[1]),
            (bool) preg_match('/^curl\d+$/', $row)
                => fn () => $this->measure($row, $this->roster->forCurl(), 'chunk', counted: 20),
            in_array($row, array_merge(...array_values(self::GROUPS)), true),
            (bool) preg_match('/^(pingpong\d+|timer-(fire|cancel|replace|restart)[1-9]\d*)$/', $row)
                => fn () => $this->measure($row, $this->roster->contenders, 'operation', counted: 2000),
            default => Quit::fail("no row $row; see --help"),
        };
    }

    /**
     * @param array<string, Contender> $contenders
     * @param string $unit what one operation is called
     * @param int $counted how many of them --counts runs
     */
    private function measure(string $row, array $contenders, string $unit, int $counted): void
    {
        if ($this->options->counting) {
            foreach ($contenders as $name => $contender) {
                $this->board->counts($unit, $row, $name, WorkerPlayer::counter($name, $contender, $row, $counted));
            }

            return;
        }
        $rounds = Rounds::play(self::workers($contenders, $row), $this->options->seconds);
        $this->board->medians("CPU nanoseconds per $unit", $row, $rounds, 'cpu');
        $this->board->ratios("CPU per $unit against the best peer", $row, $rounds, 'cpu');
    }

    private function serve(string $row, int $connections): void
    {
        $starters = [];
        foreach ($this->roster->inPhp() as $name => $contender) {
            $starters[$name] = static fn (): Player => new ServerPlayer($name, $contender, $connections);
        }
        $rounds = Rounds::play($starters, $this->options->seconds * self::SERVER_TIME_FACTOR);
        $figures = [
            'throughput' => 'requests per second (higher is better)',
            'p50' => 'p50 latency, µs',
            'p99' => 'p99 latency, µs',
            'cpu' => 'server CPU per request, ns',
        ];
        foreach ($figures as $figure => $label) {
            $this->board->medians('Mixed TCP', "$row: $label", $rounds, $figure);
            $this->board->ratios('Mixed TCP against the best peer', "$row: $label", $rounds, $figure);
        }
    }

    private function bytes(string $row, string $title): void
    {
        foreach ($this->roster->inPhp() as $name => $contender) {
            $worker = new Process("$name on $row", $contender->command('worker.php', $row));
            foreach ($worker->greeting() ?? [] as $kind => $bytes) {
                $this->board->tables->set($title, $kind, $name, $bytes);
            }
        }
    }

    private function timerScale(): void
    {
        // A million of ext-uv's timers take more than 2 GB, and the change list has no bearing on timers.
        $contenders = array_diff_key($this->roster->inPhp(), array_flip(['uv', 'event-cl']));
        foreach (['cancel' => 'add and cancel', 'replace' => 'replace', 'restart' => 'restart'] as $kind => $action) {
            $title = "CPU nanoseconds to $action a timer";
            $rounds = $this->acrossSizes($title, $contenders, "timer-$kind", [1000, 1_000_000], 'timers');
            foreach (array_keys($contenders) as $name) {
                if ($rounds->has("$name@1000")) {
                    $ratio = $rounds->ratio("$name@1000000", "$name@1000", 'cpu');
                    $this->board->tables->set($title, 'ratio', $name, sprintf('%.2f', $ratio));
                }
            }
        }
    }

    private function scaling(): void
    {
        $title = 'CPU nanoseconds per echo beside idle connections';
        // The variants would draw over their siblings.
        $contenders = array_diff_key($this->roster->contenders, array_flip(['poll-io', 'event-cl', 'c-lazy']));
        $rounds = $this->acrossSizes($title, $contenders, 'pingpong', self::IDLE_SIZES, 'idle');
        if ($this->options->scalingChart === null) {
            return;
        }
        $lines = [];
        foreach (array_keys($contenders) as $name) {
            foreach (self::IDLE_SIZES as $size) {
                if ($rounds->has("$name@$size")) {
                    $lines[$name][$size] = $rounds->median("$name@$size", 'cpu') / 1000;
                }
            }
        }
        Svg::save($this->options->scalingChart, (new ScalingChart($lines))->svg());
    }

    /** All the sizes take turns in the same rounds, as players named CONTENDER@SIZE. */
    private function acrossSizes(string $title, array $contenders, string $workload, array $sizes, string $unit): Rounds
    {
        $starters = [];
        foreach ($sizes as $size) {
            $starters += self::workers($contenders, $workload . $size, "@$size");
        }
        $rounds = Rounds::play($starters, $this->options->seconds * count($sizes) / 2);
        foreach ($sizes as $size) {
            $this->board->medians($title, number_format($size) . " $unit", $rounds, 'cpu', "@$size");
        }

        return $rounds;
    }

    /** @return array<string, Closure(): Player> */
    private static function workers(array $contenders, string $workload, string $suffix = ''): array
    {
        $starters = [];
        foreach ($contenders as $name => $contender) {
            $starters[$name . $suffix] = static fn (): Player => new WorkerPlayer($name, $contender, $workload);
        }

        return $starters;
    }
}
