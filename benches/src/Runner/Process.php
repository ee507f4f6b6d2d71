<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\Quit;

/** A child that answers in JSON lines. It is ended when this object goes. */
final class Process
{
    /** @var resource */
    private $process;
    private array $pipes = [];

    /** @param list<string> $command */
    public function __construct(private readonly string $label, array $command)
    {
        $this->process = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $this->pipes);
    }

    public function __destruct()
    {
        // Not SIGKILL, so that a master stops its workers.
        proc_terminate($this->process);
        proc_close($this->process);
    }

    /** The first answer; null if the child says that it cannot do the job. */
    public function greeting(): ?array
    {
        $answer = $this->read();
        if (isset($answer['skip'])) {
            fwrite(STDERR, "SKIPPED $this->label: {$answer['skip']}\n");

            return null;
        }

        return $answer;
    }

    public function ask(string $line): array
    {
        fwrite($this->pipes[0], "$line\n");

        return $this->read();
    }

    /** Ends the child's input, and returns what it prints until it exits. */
    public function finish(): string
    {
        fclose($this->pipes[0]);

        return stream_get_contents($this->pipes[1]);
    }

    private function read(): array
    {
        $line = (string) fgets($this->pipes[1]);

        return json_decode($line, true) ?? Quit::fail("$this->label failed. $line");
    }
}
