<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\App\Framework;
use Poll\Bench\Quit;

/** A server under a load: FRAMEWORK-WORKLOAD, which may end in the number of active connections, or forked workers. */
final class AppRow
{
    /** Leaves descriptors for as many brief ones. */
    public const MOST_CONNECTIONS = 9000;

    /** The load generator's pattern, and the connections that are active at once. */
    private const WORKLOADS = [
        'http' => ['echo', 100],
        'many' => ['echo', 100],
        'timeouts' => ['echo', 100],
        'room' => ['room', 500],
        'brief' => ['brief', 20],
        'one' => ['echo', 1],
    ];

    /** The same for Workerman's HTTP server, and the number of its workers. */
    private const FORKED = [
        'alone' => ['echo', 1, 1],
        'kept' => ['echo', 64, 8],
        'trickle-8' => ['brief', 1, 8],
        'trickle-32' => ['brief', 1, 32],
        'brief-1' => ['brief', 16, 1],
        'brief-8' => ['brief', 16, 8],
        'brief-32' => ['brief', 16, 32],
        'lasting-8' => ['lasting', 1, 8],
        'lasting-burst-8' => ['lasting', 100, 8],
    ];

    public readonly bool $isHttp;
    public readonly bool $hasTimeouts;
    public readonly bool $isForked;

    /**
     * @param string $workload as it was named, with its number if it had one
     * @param int $connections those that stay open throughout
     */
    private function __construct(
        public readonly string $name,
        public readonly Framework $framework,
        public readonly string $workload,
        public readonly string $pattern,
        public readonly int $active,
        public readonly int $connections,
        public readonly int $workers = 1,
    ) {
        $this->isForked = isset(self::FORKED[$name]);
        $this->isHttp = $this->isForked || str_starts_with($workload, 'http');
        $this->hasTimeouts = str_starts_with($workload, 'timeouts');
    }

    public static function tryNamed(string $name, int $connections): ?self
    {
        if (isset(self::FORKED[$name])) {
            [$pattern, $active, $workers] = self::FORKED[$name];
            $connections = $pattern === 'echo' ? $active : 0;

            return new self($name, Framework::Workerman, $name, $pattern, $active, $connections, $workers);
        }
        preg_match('/^([a-z]+)-(([a-z]+)([1-9]\d*)?)$/', $name, $match);
        [, $framework, $workload, $kind, $size] = $match + ['', '', '', '', null];
        if (!isset(self::WORKLOADS[$kind]) || Framework::tryFrom($framework) === null) {
            return null;
        }
        [$pattern, $active] = self::WORKLOADS[$kind];
        $active = (int) ($size ?? $active);
        $active <= self::MOST_CONNECTIONS || Quit::fail("$name: at most " . self::MOST_CONNECTIONS . ' can be active');

        return new self($name, Framework::from($framework), $workload, $pattern, $active, max($connections, $active));
    }

    /** @return list<string> the rows of a group: apps, workers, a framework, or a workload on each. Else none. */
    public static function group(string $name): array
    {
        if ($name === 'workers') {
            return array_keys(self::FORKED);
        }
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
