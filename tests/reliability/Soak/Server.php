<?php

namespace Poll\Tests\Soak;

/** A server in a process of its own, and the account of what it has served. */
final class Server
{
    public readonly string $address;
    public int $connections = 0;
    public int $replies = 0;
    public int $bytes = 0;
    private $process;
    private array $pipes = [];
    private int $pid;
    private bool $hasWorker;
    private int $idleDescriptors;
    private array $samples = [];

    /**
     * @param string $loop what the server must say that it runs on
     * @param bool $tellsHeap whether it prints its heap in use on SIGUSR1, by which it is then judged too
     */
    public function __construct(
        public readonly string $name,
        string $loop,
        array $command,
        public readonly bool $isHttp = false,
        private bool $tellsHeap = false,
    ) {
        $options = ['-d', 'include_path=' . get_include_path()];
        $this->process = proc_open([PHP_BINARY, ...$options, ...$command], [1 => ['pipe', 'w']], $this->pipes);
        for ($greeting = ''; !str_contains($greeting, 'Listening') && !feof($this->pipes[1]);) {
            $greeting .= fgets($this->pipes[1]);
        }
        $this->hasWorker = (bool) preg_match('/in process (\d+)/', $greeting, $worker);
        $this->pid = $this->hasWorker ? (int) $worker[1] : proc_get_status($this->process)['pid'];
        if (!preg_match('/127\.0\.0\.1:\d+/', $greeting, $address) || !str_contains($greeting, $loop)) {
            $this->__destruct();
            throw new \RuntimeException("the $name server did not start on $loop: $greeting");
        }
        $this->address = "tcp://$address[0]";
        // Until it first sleeps, it may have a class's file open.
        for ($tries = 1000; !str_contains(file_get_contents("/proc/$this->pid/stat"), ') S ') && $tries > 0; --$tries) {
            usleep(10000);
        }
        $this->idleDescriptors = $this->descriptors();
    }

    public function __destruct()
    {
        // A master goes first, or it would replace its worker.
        proc_terminate($this->process, 9);
        $this->hasWorker && posix_kill($this->pid, 9);
        proc_close($this->process);
    }

    /** Call when every client has gone. */
    public function sample(): string
    {
        for ($tries = 1000; $this->descriptors() > $this->idleDescriptors && $tries > 0; --$tries) {
            usleep(10000);
        }
        preg_match('/^RssAnon:\s+(\d+)/m', file_get_contents("/proc/$this->pid/status"), $resident);
        $heap = $this->tellsHeap ? $this->heapInUse() : null;
        $descriptors = $this->descriptors();
        $this->samples[] = ['resident' => (int) $resident[1], 'heap' => $heap, 'descriptors' => $descriptors];
        return "$this->name: $resident[1] KiB of anonymous memory, " . ($heap ? "$heap KiB of heap in use, " : '')
            . "$descriptors descriptors, after "
            . "$this->connections connections, $this->replies replies, $this->bytes bytes";
    }

    /** @return array<string, int> KiB of memory gained since that round, and descriptors gained since the start */
    public function growthAfter(int $rounds): array
    {
        [$first, $last] = [$this->samples[$rounds - 1], end($this->samples)];
        return [
            'resident' => $last['resident'] - $first['resident'],
            ...($this->tellsHeap ? ['heap' => $last['heap'] - $first['heap']] : []),
            'descriptors' => $last['descriptors'] - $this->idleDescriptors,
        ];
    }

    private function heapInUse(): int
    {
        posix_kill($this->pid, SIGUSR1);
        return (int) fgets($this->pipes[1]) ?: throw new \RuntimeException("the $this->name server has ended");
    }

    private function descriptors(): int
    {
        return count(scandir("/proc/$this->pid/fd")) - 2;
    }
}
