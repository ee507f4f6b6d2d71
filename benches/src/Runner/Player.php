<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

/** One contender on one workload, in processes of its own. All the players of a row start before any is ready. */
interface Player
{
    /** Waits for the set-up. False if the contender cannot run the workload. */
    public function ready(): bool;

    /** The figure of one turn. Lower is better. */
    public function turn(): float;

    /** Makes the last checks. */
    public function finish(): void;
}
