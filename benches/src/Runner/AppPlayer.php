<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\Quit;

/** A framework's server and its load generator. A turn gives the server's CPU nanoseconds per reply. */
final class AppPlayer implements Player
{
    private const TURN_NS = 15_000_000;
    private const WARM_UP_TURNS = 6;

    private readonly Process $server;
    private readonly Process $load;
    private int $bursts = 1;
    private int $cpuSoFar = 0;

    /**
     * @param list<string> $server a command
     * @param list<string> $loadCommand lacks only the port
     */
    public function __construct(private readonly string $label, array $server, private readonly array $loadCommand)
    {
        $this->server = new Process($label, $server);
    }

    public function ready(): bool
    {
        if (!$this->connect()) {
            return false;
        }
        $this->cpuSpent();
        // These also settle the length of a turn.
        for ($i = 0; $i < self::WARM_UP_TURNS; ++$i) {
            $this->turn();
        }

        return true;
    }

    public function turn(): array
    {
        $replies = $this->send($this->bursts);
        $cpu = max(1, $this->cpuSpent());
        $this->bursts = (int) min(4 * $this->bursts, ceil($this->bursts * self::TURN_NS / $cpu));

        return ['cpu' => $cpu / $replies];
    }

    public function finish(): void
    {
        isset(json_decode($this->load->finish(), true)['closed']) || Quit::fail("$this->label failed the last check");
    }

    /**
     * Plays for a Counter, in place of turns: as many bursts again warm the server up first.
     *
     * @return ?int the replies between the server's two getrusage() calls; null if it cannot run the workload
     */
    public function playCounted(int $bursts): ?int
    {
        if (!$this->connect()) {
            return null;
        }
        $this->send($bursts);
        $this->cpuSpent();
        $replies = $this->send($bursts);
        $this->cpuSpent();
        $this->finish();
        $this->server->finish();

        return $replies;
    }

    private function connect(): bool
    {
        $port = $this->server->greeting()['port'] ?? null;
        if ($port !== null) {
            $this->load = new Process("the load for $this->label", [...$this->loadCommand, '--port', (string) $port]);
            $this->load->greeting();
        }

        return $port !== null;
    }

    private function send(int $bursts): int
    {
        return $this->load->ask((string) $bursts)['replies'];
    }

    /** Since the last call, so that what the server does after a turn's last reply is never left out. */
    private function cpuSpent(): int
    {
        [$before, $this->cpuSoFar] = [$this->cpuSoFar, $this->server->ask('')['cpu_ns']];

        return $this->cpuSoFar - $before;
    }
}
