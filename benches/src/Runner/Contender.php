<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

final class Contender
{
    /**
     * @param list<string> $program PHP with its options, or the C program
     * @param string $loop the first argument, which selects the loop
     * @param bool $isPeer whether it can be the best peer of a row
     */
    public function __construct(
        private readonly array $program,
        public readonly string $loop,
        public readonly bool $isPeer = false,
        public readonly bool $isPhp = true,
    ) {
    }

    /** The same, with options for PHP before its own. */
    public function with(string ...$options): self
    {
        $program = [$this->program[0], ...$options, ...array_slice($this->program, 1)];

        return new self($program, $this->loop, $this->isPeer);
    }

    /** @return list<string> */
    public function command(string $script, string ...$arguments): array
    {
        return [...$this->program, ...($this->isPhp ? [__DIR__ . "/../../$script"] : []), $this->loop, ...$arguments];
    }
}
