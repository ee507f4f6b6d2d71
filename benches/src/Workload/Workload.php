<?php

declare(strict_types=1);

namespace Poll\Bench\Workload;

use Closure;
use Poll\Bench\Quit;
use Poll\Bench\Tally;
use Poll\Bench\Usage;

/** A workload that is set up: times it, and checks that the work was done. */
final class Workload
{
    /**
     * @param Closure(int): void $run
     * @param int $unit operations come in multiples of this
     * @param ?Closure(int): ?int $verify given the operations asked for, how many were done; null if they went wrong.
     *     By default there must be one event for each.
     * @param ?int $warmUpOps for a workload whose operations are slow
     */
    public function __construct(
        private readonly Closure $run,
        private readonly int $unit = 1,
        private readonly ?Closure $verify = null,
        private readonly ?int $warmUpOps = null,
    ) {
    }

    /** libev and libevent grow their event buffers over the first passes, so those go unchecked. */
    public function warmUp(): void
    {
        ($this->run)($this->warmUpOps ?? ($this->unit > 1 ? 20_000 : 200));
    }

    /** @return array{ops: int, cpu_ns: int} */
    public function measure(int $ops): array
    {
        $ops = max(1, intdiv($ops, $this->unit)) * $this->unit;
        Tally::$events = Tally::$sum = 0;
        $before = Usage::cpuNs();
        ($this->run)($ops);
        $after = Usage::cpuNs();
        $done = $this->verify ? ($this->verify)($ops) : (Tally::$events === $ops ? $ops : null);

        return [
            'ops' => $done ?? Quit::fail('wrong events or data: ' . Tally::$events . " events in $ops operations"),
            'cpu_ns' => $after - $before,
        ];
    }
}
