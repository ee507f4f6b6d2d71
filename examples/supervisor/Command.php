<?php

declare(strict_types=1);

namespace Example\Supervisor;

use Closure;
use Poll\React\PollLoop;
use ProcessHandle;
use React\EventLoop\TimerInterface;

/** A command of which at most one process runs at a time. */
final class Command
{
    private const GRACE_SECONDS = 2;
    private const SIGKILL = 9;

    /** @var resource|null */
    private $process = null;
    private ?TimerInterface $killer = null;
    private ?Closure $afterStop = null;

    /** @param list<string> $arguments the program and its arguments, which pass through no shell */
    public function __construct(private readonly PollLoop $loop, private readonly array $arguments)
    {
    }

    public function start(): void
    {
        $this->process = proc_open($this->arguments, [], $pipes) ?: null;
        if ($this->process !== null) {
            $this->loop->addHandle(ProcessHandle::fromProcess($this->process), $this->reap(...));
        }
    }

    /** While the process is still ending, a further call only replaces $then. */
    public function stop(Closure $then): void
    {
        if ($this->process === null) {
            $then();
            return;
        }
        $this->afterStop = $then;
        if ($this->killer === null) {
            proc_terminate($this->process);
            $kill = fn (): bool => proc_terminate($this->process, self::SIGKILL);
            $this->killer = $this->loop->addTimer(self::GRACE_SECONDS, $kill);
        }
    }

    private function reap(ProcessHandle $ended): void
    {
        $how = $ended->getTermSignal() ? "signal {$ended->getTermSignal()}" : "exit code {$ended->getExitCode()}";
        fwrite(STDERR, "[supervisor] ended: $how\n");
        proc_close($this->process);
        if ($this->killer !== null) {
            $this->loop->cancelTimer($this->killer);
        }
        $then = $this->afterStop;
        $this->process = $this->killer = $this->afterStop = null;
        $then?->__invoke();
    }
}
