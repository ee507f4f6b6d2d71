<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\Report\Tables;

/** Turns measurements into the cells of tables, with a column for each contender. */
final class Scoreboard
{
    public readonly Tables $tables;

    /** @var list<string> */
    private readonly array $names;

    /** @var list<string> */
    private readonly array $peers;

    public function __construct(Roster $roster)
    {
        $contenders = $roster->contenders + $roster->forCurl();
        $this->names = array_keys($contenders);
        $this->peers = array_keys(array_filter($contenders, static fn (Contender $one): bool => $one->isPeer));
        $this->tables = new Tables(['poll, ns', ...$this->names, 'rounds']);
    }

    /** @param string $suffix what follows a contender's name in that of its player */
    public function medians(string $title, string $row, Rounds $rounds, string $figure, string $suffix = ''): void
    {
        foreach ($this->names as $name) {
            if ($rounds->has($name . $suffix)) {
                $this->tables->set($title, $row, $name, $rounds->median($name . $suffix, $figure));
            }
        }
    }

    /** @return array<string, float> each contender's ratio to the best peer; none if no peer has played */
    public function ratios(string $title, string $row, Rounds $rounds, string $figure): array
    {
        $best = $rounds->best($this->peers, $figure, highest: $figure === 'throughput');
        if ($best === null) {
            return [];
        }
        $ratios = [];
        foreach (array_filter($this->names, $rounds->has(...)) as $name) {
            $ratios[$name] = $rounds->ratio($name, $best, $figure);
            $cell = sprintf('%.2f ±%.2f', $ratios[$name], $rounds->spread($name, $best, $figure));
            $this->tables->set($title, $row, $name, $name === $best ? '**1**' : $cell);
        }
        if ($figure === 'cpu' && $rounds->has('poll')) {
            $this->tables->set($title, $row, 'poll, ns', $rounds->median('poll', $figure));
        }
        $this->tables->set($title, $row, 'rounds', $rounds->count());

        return $ratios;
    }

    /** @param string $unit what one operation is called */
    public function counts(string $unit, string $row, string $name, Counter $counter): void
    {
        $calls = $counter->systemCalls();
        if ($calls !== null) {
            $cell = sprintf('%.2f (%.2f)', array_sum($calls), $calls['epoll_ctl'] ?? 0);
            $this->tables->set("System calls per $unit (of which epoll_ctl)", $row, $name, $cell);
            $this->tables->set("User-space instructions per $unit", $row, $name, $counter->instructions());
        }
    }
}
