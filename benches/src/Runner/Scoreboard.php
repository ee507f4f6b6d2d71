<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\Report\Tables;

/** Turns measurements into the cells of tables, with a column for each contender. */
final class Scoreboard
{
    public readonly Tables $tables;

    /** @var list<string> */
    private readonly array $peers;

    /** @param array<string, Contender> $contenders */
    public function __construct(array $contenders)
    {
        $this->peers = array_keys(array_filter($contenders, static fn (Contender $one): bool => $one->isPeer));
        $this->tables = new Tables(['poll, ns', ...array_keys($contenders), '±']);
    }

    public function medians(string $title, string $row, Rounds $rounds): void
    {
        foreach ($rounds->players() as $name) {
            $this->tables->set($title, "`$row`", $name, sprintf('%.2f', $rounds->median($name)));
        }
    }

    /** @return array<string, float> each contender's ratio to the best peer, or without one to the first contender */
    public function ratios(string $title, string $row, Rounds $rounds): array
    {
        $players = $rounds->players();
        $best = $rounds->best(array_intersect($players, $this->peers)) ?? $players[0] ?? null;
        $ratios = $spreads = [];
        foreach ($players as $name) {
            $ratios[$name] = $rounds->ratio($name, $best);
            $spreads[] = in_array($name, $this->peers, true) ? 0 : $rounds->spread($name, $best);
            $this->tables->set($title, "`$row`", $name, $name === $best ? '**1**' : sprintf('%.2f', $ratios[$name]));
        }
        if (isset($ratios['poll'])) {
            $this->tables->set($title, "`$row`", 'poll, ns', $rounds->median('poll'));
            $this->tables->set($title, "`$row`", '±', sprintf('%.2f', max($spreads)));
        }

        return $ratios;
    }

    /** @param string $unit what one operation is called */
    public function counts(string $unit, string $row, string $name, Counter $counter): void
    {
        $calls = $counter->systemCalls();
        if ($calls !== null) {
            $cell = sprintf('%.2f (%.2f)', array_sum($calls), $calls['epoll_ctl'] ?? 0);
            $this->tables->set("System calls per $unit (of which epoll_ctl)", "`$row`", $name, $cell);
            $this->tables->set("User-space instructions per $unit", "`$row`", $name, $counter->instructions());
        }
    }
}
