<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\Quit;

/**
 * A framework's server and its load generator. A turn gives the CPU nanoseconds of all the server's workers per reply.
 * For lasting connections it gives the busiest worker's number of them over the mean.
 */
final class AppPlayer implements Player
{
    private const TURN_NS = 15_000_000;
    private const LASTING_PER_TURN = 2000;

    private readonly Process $server;
    private readonly Process $load;

    /** @var list<int> the processes that serve */
    private array $workers = [];
    private int $bursts = 1;
    private int $cpuSoFar = 0;

    /**
     * @param list<string> $server a command
     * @param list<string> $loadCommand lacks only the port
     */
    public function __construct(
        private readonly string $label,
        private readonly AppRow $row,
        array $server,
        private readonly array $loadCommand,
    ) {
        $this->server = new Process($label, $server);
    }

    public function ready(): bool
    {
        $this->connect();
        $this->cpuSpent();

        return true;
    }

    public function turn(): float
    {
        if ($this->row->pattern === 'lasting') {
            return $this->largestShare();
        }
        $replies = $this->send($this->bursts);
        $cpu = max(1, $this->cpuSpent());
        $this->bursts = (int) min(4 * $this->bursts, ceil($this->bursts * self::TURN_NS / $cpu));

        return $cpu / $replies;
    }

    public function finish(): void
    {
        isset(json_decode($this->load->finish(), true)['closed']) || Quit::fail("$this->label failed the last check");
    }

    /**
     * Plays for a Counter, in place of turns: as many bursts again warm the server up first.
     *
     * @return int the replies between the server's two getrusage() calls
     */
    public function playCounted(int $bursts): int
    {
        $this->connect();
        $this->send($bursts);
        $this->server->ask('');
        $replies = $this->send($bursts);
        $this->server->ask('');
        $this->finish();
        $this->server->finish();

        return $replies;
    }

    private function connect(): void
    {
        while (count($this->workers) < $this->row->workers) {
            ['pid' => $this->workers[], 'port' => $port] = $this->server->greeting();
        }
        $this->load = new Process("the load for $this->label", [...$this->loadCommand, '--port', (string) $port]);
        $this->load->greeting();
    }

    private function send(int $bursts): int
    {
        return $this->load->ask((string) $bursts)['replies'];
    }

    private function largestShare(): float
    {
        $descriptors = static fn (int $pid): int => count(scandir("/proc/$pid/fd"));
        $before = array_map($descriptors, $this->workers);
        $opened = $this->send(intdiv(self::LASTING_PER_TURN, $this->row->active));
        $taken = array_map(static fn (int $pid, int $had): int => $descriptors($pid) - $had, $this->workers, $before);

        return max($taken) * count($taken) / $opened;
    }

    /** Since the last call, so that what the server does after a turn's last reply is never left out. */
    private function cpuSpent(): int
    {
        $total = 0;
        foreach ($this->workers as $pid) {
            // The kernel's account of a thread lags while it runs. One that never sleeps is charged as it stands.
            for ($tries = 500; $tries > 0 && str_contains(self::read("/proc/$pid/stat"), ') R '); --$tries) {
                usleep(100);
            }
            foreach (glob("/proc/$pid/task/*/schedstat") as $file) {
                $total += (int) self::read($file);
            }
        }
        $total > 0 || Quit::fail('this kernel keeps no /proc/PID/schedstat');
        [$before, $this->cpuSoFar] = [$this->cpuSoFar, $total];

        return $total - $before;
    }

    private static function read(string $file): string
    {
        return @file_get_contents($file) ?: Quit::fail("a worker has ended: cannot read $file");
    }
}
