<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Closure;
use Poll\Bench\Quit;

/** Runs a row by name, and enters its figures on the scoreboard. */
final class Rows
{
    private const GROUPS = [
        'select' => ['select1', 'select500'],
        'sockets' => ['pingpong0', 'pingpong400', 'pingpong9000', 'buffered', 'batch', 'dispatch', 'churn', 'toggle'],
        'timers' => ['timer-fire1000', 'timer-cancel1000', 'timer-replace1000', 'timer-restart1000'],
        'curl' => ['curl1000'],
        'footprint' => ['memory', 'timer-memory'],
    ];

    /** @param array<string, Contender> $contenders */
    public function __construct(
        private readonly array $contenders,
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
            default => ['apps', 'workers', ...array_keys(self::GROUPS)],
        };
        $expand = static fn (string $name): array => self::GROUPS[$name] ?? (AppRow::group($name) ?: [$name]);

        return array_unique(array_merge(...array_map($expand, $names)));
    }

    /** @return Closure(): void */
    public function find(string $row): Closure
    {
        $app = AppRow::tryNamed($row, $this->options->connections);
        if ($this->options->tls && ($app === null || $app->isHttp)) {
            Quit::fail("--tls is for the message servers, and $row is not one");
        }
        $is = static fn (string $pattern): bool => (bool) preg_match("/^($pattern)$/D", $row);
        $sockets = $this->on('poll', 'io-poll', 'stream_select', 'ev', 'event', 'uv');

        return match (true) {
            $app !== null => fn () => $this->apps->run($app),
            $is('memory') => fn () => $this->bytes($row, $sockets, 'Bytes per watcher'),
            $is('timer-memory') => fn () => $this->bytes($row, $this->on('poll', 'ev'), 'Bytes left by timers'),
            $is('select([1-9]\d?\d?)') => fn () => $this->measure($row, $this->on('poll', 'stream_select'), 'call'),
            $is('curl\d+') => fn () => $this->measure($row, $this->on('poll', 'stream_select'), 'chunk', counted: 20),
            $is('timer-(fire|cancel|replace|restart)[1-9]\d*')
                => fn () => $this->measure($row, $this->on('poll', 'ev'), 'timer'),
            $is('pingpong\d+|' . implode('|', self::GROUPS['sockets']))
                => fn () => $this->measure($row, $sockets, 'event'),
            default => Quit::fail("no row $row; see --help"),
        };
    }

    /** @return array<string, Contender> those that run one of these loops */
    private function on(string ...$loops): array
    {
        $runs = static fn (Contender $contender): bool => in_array($contender->loop, $loops, true);

        return array_diff_key(array_filter($this->contenders, $runs), ['reuse' => 'only for forked workers']);
    }

    /**
     * @param array<string, Contender> $contenders
     * @param string $unit what one operation is called
     * @param int $counted how many of them --counts runs
     */
    private function measure(string $row, array $contenders, string $unit, int $counted = 2000): void
    {
        $starters = [];
        foreach ($contenders as $name => $contender) {
            if ($this->options->counting) {
                $this->board->counts($unit, $row, $name, WorkerPlayer::counter($name, $contender, $row, $counted));
            } else {
                $starters[$name] = static fn (): Player => new WorkerPlayer($name, $contender, $row);
            }
        }
        $this->board->ratios("CPU per $unit", $row, Rounds::play($starters, $this->options->seconds));
    }

    /** @param array<string, Contender> $contenders */
    private function bytes(string $row, array $contenders, string $title): void
    {
        foreach ($contenders as $name => $contender) {
            $worker = new Process("$name on $row", $contender->command('worker.php', $row));
            foreach ($worker->greeting() ?? [] as $kind => $bytes) {
                $this->board->tables->set($title, $kind, $name, $bytes);
            }
        }
    }
}
