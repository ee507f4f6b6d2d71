<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\App\Framework;
use Poll\Bench\Quit;

/** A framework under a workload. Its name is FRAMEWORK-WORKLOAD, and may end in the number of active connections. */
final class AppRow
{
    /** Leaves descriptors for as many brief ones. */
    public const MOST_CONNECTIONS = 9000;

    /** The load generator's pattern, and the connections that are active at once. */
    private const WORKLOADS = [
        'many' => ['echo', 100],
        'timeouts' => ['echo', 100],
        'room' => ['room', 500],
        'brief' => ['brief', 20],
        'one' => ['echo', 1],
    ];

    /** @param string $workload as it was named, with its number if it had one */
    private function __construct(
        public readonly string $name,
        public readonly Framework $framework,
        public readonly string $workload,
        public readonly string $pattern,
        public readonly int $active,
        public readonly bool $hasTimeouts,
    ) {
    }

    public static function tryNamed(string $name): ?self
    {
        preg_match('/^([a-z]+)-(([a-z]+)([1-9]\d*)?)$/', $name, $match);
        [, $framework, $workload, $kind, $size] = $match + ['', '', '', '', null];
        if (!isset(self::WORKLOADS[$kind]) || Framework::tryFrom($framework) === null) {
            return null;
        }
        [$pattern, $active] = self::WORKLOADS[$kind];
        $active = (int) ($size ?? $active);
        $active <= self::MOST_CONNECTIONS || Quit::fail("$name: at most " . self::MOST_CONNECTIONS . ' can be active');

        return new self($name, Framework::from($framework), $workload, $pattern, $active, $kind === 'timeouts');
    }

    /** @return list<string> the rows of a group: apps, a framework, or a workload on every framework. Else none. */
    public static function group(string $name): array
    {
        $frameworks = array_column(Framework::cases(), 'value');
        [$frameworks, $workloads] = match (true) {
            $name === 'apps' => [$frameworks, array_keys(self::WORKLOADS)],
            in_array($name, $frameworks, true) => [[$name], array_keys(self::WORKLOADS)],
            isset(self::WORKLOADS[rtrim($name, '0..9')]) => [$frameworks, [$name]],
            default => [[], []],
        };
        $rows = [];
        foreach ($frameworks as $framework) {
            foreach ($workloads as $workload) {
                $rows[] = "$framework-$workload";
            }
        }

        return $rows;
    }
}
