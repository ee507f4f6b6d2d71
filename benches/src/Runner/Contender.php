<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

/** A PHP with its options, and the loop that it runs. */
final class Contender
{
    /**
     * @param string $loop the first argument of a script, which selects the loop
     * @param list<string> $options for PHP
     * @param bool $isPeer whether it can be the best peer of a row
     */
    public function __construct(
        public readonly string $loop,
        private readonly array $options,
        public readonly bool $isPeer = false,
    ) {
    }

    /** @return list<string> */
    public function command(string $script, string ...$arguments): array
    {
        return [PHP_BINARY, '-n', ...$this->options, __DIR__ . "/../../$script", $this->loop, ...$arguments];
    }
}
