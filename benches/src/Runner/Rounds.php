<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Closure;

/**
 * The figures of players who took turns in random order. A ratio is taken within each round, so that a machine whose
 * speed drifts affects both sides alike.
 */
final class Rounds
{
    /** A process keeps the luck of its memory layout for life, so each row is played by several sets of them. */
    private const SETS = 3;
    private const LEAST_ROUNDS_PER_SET = 2;

    /**
     * These settle the length of a turn. They come once all the players are ready: TCP acknowledges more often after a
     * pause, which would count against those that were ready first.
     */
    private const WARM_UP_ROUNDS = 10;

    /** @param list<list<array<string, float>>> $sets by set, round and player */
    private function __construct(private readonly array $sets)
    {
    }

    /**
     * @param array<string, Closure(): Player> $starters
     * @param float $seconds for all the turns together; setting up and warming up are extra
     */
    public static function play(array $starters, float $seconds, int $warmUp = self::WARM_UP_ROUNDS): self
    {
        $sets = [];
        while (count($sets) < self::SETS) {
            $sets[] = $rounds = self::playSet($starters, $seconds / self::SETS, $warmUp);
            $starters = array_intersect_key($starters, $rounds[0]);
        }

        return new self($sets);
    }

    /** @return list<string> those that could run the workload, in the order of their starters */
    public function players(): array
    {
        return array_keys($this->sets[0][0]);
    }

    public function median(string $player): float
    {
        return self::middle(array_column(array_merge(...$this->sets), $player));
    }

    public function ratio(string $player, string $other): float
    {
        return self::ratioOver(array_merge(...$this->sets), $player, $other);
    }

    /** Half the range of that ratio over the sets. */
    public function spread(string $player, string $other): float
    {
        $ratios = array_map(static fn (array $rounds): float => self::ratioOver($rounds, $player, $other), $this->sets);

        return (max($ratios) - min($ratios)) / 2;
    }

    /** @param list<string> $players some of players() */
    public function best(array $players): ?string
    {
        $best = null;
        foreach ($players as $player) {
            if ($best === null || $this->ratio($player, $best) < 1) {
                $best = $player;
            }
        }

        return $best;
    }

    private static function playSet(array $starters, float $seconds, int $warmUp): array
    {
        $players = array_map(static fn (Closure $start): Player => $start(), $starters);
        $players = array_filter($players, static fn (Player $player): bool => $player->ready());
        while ($warmUp-- > 0) {
            self::playRound($players);
        }
        $rounds = [];
        $end = hrtime(true) + $seconds * 1e9;
        while (count($rounds) < self::LEAST_ROUNDS_PER_SET || ($players && hrtime(true) < $end)) {
            $rounds[] = self::playRound($players);
        }
        foreach ($players as $player) {
            $player->finish();
        }

        return $rounds;
    }

    /** @return array<string, float> in the order of $players */
    private static function playRound(array $players): array
    {
        $order = array_keys($players);
        shuffle($order);
        $turns = array_map(static fn (string $name): float => $players[$name]->turn(), $order);

        return array_replace($players, array_combine($order, $turns));
    }

    private static function ratioOver(array $rounds, string $player, string $other): float
    {
        return self::middle(array_map(static fn (array $round): float => $round[$player] / $round[$other], $rounds));
    }

    private static function middle(array $values): float
    {
        sort($values);

        return ($values[intdiv(count($values) - 1, 2)] + $values[intdiv(count($values), 2)]) / 2;
    }
}
