<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\Quit;

/** The command line, which scripts/bench describes. */
final class Options
{
    public float $seconds = 5.0;
    public bool $counting = false;
    public bool $jit = false;
    public bool $tls = false;
    public int $connections = 2000;
    public int $bytes = 64;
    public ?string $appsChart = null;

    /** @var ?list<string> contenders */
    public ?array $only = null;

    /** @var list<string> each an ini setting, as NAME=VALUE */
    public array $settings = [];

    /** @var list<string> rows and groups */
    public array $names = [];

    /** @param list<string> $arguments */
    public function __construct(array $arguments)
    {
        foreach ($arguments as $argument) {
            [$option, $value] = explode('=', $argument, 2) + [1 => ''];
            match ($option) {
                '--seconds' => $this->seconds = is_numeric($value)
                    ? (float) $value
                    : Quit::fail('--seconds= takes a number'),
                '--only' => $this->only = explode(',', $value),
                '--set' => $this->settings[] = $value,
                '--counts' => $this->counting = true,
                '--jit' => $this->jit = true,
                '--tls' => $this->tls = true,
                '--connections' => $this->connections = self::within($option, $value, 1, AppRow::MOST_CONNECTIONS),
                '--bytes' => $this->bytes = self::within($option, $value, 5, 8192),
                '--apps-chart' => $this->appsChart = self::file($option, $value),
                default => $this->names[] = $argument,
            };
        }
        if ($this->counting && $this->appsChart !== null) {
            Quit::fail('--apps-chart= draws times, so it does not go with --counts');
        }
    }

    private static function within(string $option, string $value, int $least, int $most): int
    {
        return filter_var($value, FILTER_VALIDATE_INT, ['options' => ['min_range' => $least, 'max_range' => $most]])
            ?: Quit::fail("$option= takes a whole number from $least to $most");
    }

    private static function file(string $option, string $path): string
    {
        return is_dir(dirname($path)) && !is_dir($path) ? $path : Quit::fail("$option= takes a file in a directory");
    }
}
