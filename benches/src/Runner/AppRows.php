<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\Quit;
use Poll\Bench\Report\AppsChart;

/** Runs the rows of real programs, and enters their figures on the scoreboard. */
final class AppRows
{
    private const COUNTED_REPLIES = 2000;

    /** The highest number of connections that leaves a server's descriptors below 1024. */
    private const MOST_FOR_SELECT = 1000;

    /** @var array<string, array<string, array<string, float>>> by framework, workload and contender */
    private array $ratios = [];

    /** @param array<string, Contender> $contenders */
    public function __construct(
        private readonly array $contenders,
        private readonly Scoreboard $board,
        private readonly Options $options,
    ) {
    }

    public function run(AppRow $row): void
    {
        if ($lack = $row->framework->lack($row->isHttp)) {
            fwrite(STDERR, "SKIPPED $row->name: $lack\n");
        } elseif ($this->options->counting && $row->workers === 1) {
            $this->count($row);
        } else {
            $this->time($row);
        }
    }

    public function chart(): string
    {
        $this->ratios || Quit::fail('--apps-chart= needs a row of apps that has run');

        return (new AppsChart($this->ratios))->svg();
    }

    private function time(AppRow $row): void
    {
        $starters = [];
        foreach ($this->servers($row) as $name => $server) {
            $starters[$name] = fn (): Player => $this->player($name, $row, $server);
        }
        if ($row->pattern === 'lasting') {
            $rounds = Rounds::play($starters, seconds: 0, warmUp: 0);
            $this->board->medians('The busiest worker over the mean', $row->name, $rounds);

            return;
        }
        $title = match (true) {
            $row->isForked => "All workers' CPU per request",
            $row->isHttp => 'Server CPU per request',
            default => 'Server CPU per message',
        };
        $ratios = $this->board->ratios($title, $row->name, Rounds::play($starters, $this->options->seconds));
        if ($ratios && !$row->isForked) {
            $this->ratios[$row->framework->title()][$row->workload] = $ratios;
        }
    }

    private function count(AppRow $row): void
    {
        $bursts = (int) ceil(self::COUNTED_REPLIES / $row->active);
        foreach ($this->servers($row) as $name => $server) {
            $play = fn (array $tool): int => $this->player($name, $row, [...$tool, ...$server])->playCounted($bursts);
            $this->board->counts('reply', $row->name, $name, new Counter("$name on $row->name", $play));
        }
    }

    /** @return iterable<string, list<string>> the command of each contender that takes part */
    private function servers(AppRow $row): iterable
    {
        $held = $this->connections($row) + ($row->pattern === 'brief' ? $row->active : 0);
        foreach ($this->contenders as $name => $contender) {
            $takesPart = match ($name) {
                'reuse' => $row->isForked,
                'stream_select' => !$row->isForked && $held <= self::MOST_FOR_SELECT,
                default => isset($row->framework->loops()[$contender->loop]),
            };
            $loops = $name === 'baseline' ? getenv('BASELINE_LOOPS') : __DIR__ . '/../../../php/src';
            if (!$loops) {
                fwrite(STDERR, "SKIPPED $name on $row->name: BASELINE_LOOPS does not name its php/src\n");
            } elseif ($takesPart) {
                yield $name => $contender->command('app.php', $row->framework->value, $loops, json_encode([
                    'http' => $row->isHttp,
                    'timeouts' => $row->hasTimeouts,
                    'certificate' => $this->options->tls ? self::certificate() : null,
                    'workers' => $row->workers,
                    'reusePort' => $name === 'reuse',
                ]));
            }
        }
    }

    /** @param list<string> $server */
    private function player(string $name, AppRow $row, array $server): AppPlayer
    {
        // Where forked workers run is the kernel's choice, and part of what is measured.
        [$pinServer, $pinLoad] = $row->isForked ? [[], []] : self::pinning();

        return new AppPlayer("$name on $row->name", $row, [...$pinServer, ...$server], array_map('strval', [
            ...[...$pinLoad, Roster::file('LOAD')],
            ...['--pattern', $row->pattern],
            ...['--connections', $this->connections($row)],
            ...['--active', $row->active],
            ...['--bytes', $this->options->bytes],
            ...($row->isHttp ? ['--http'] : []),
            ...($this->options->tls ? ['--tls'] : []),
        ]));
    }

    /**
     * With TLS, no connection is in two bursts in a row. AMPHP calls feof() after an empty read, which moves a message
     * that has just come into OpenSSL's buffer, where the peers never see it.
     */
    private function connections(AppRow $row): int
    {
        return max($row->connections, $this->options->tls && $row->pattern === 'echo' ? 2 * $row->active : 0);
    }

    /** @return list<list<string>> what runs a command on the first processor that this process may use, and the last */
    private static function pinning(): array
    {
        preg_match('/^Cpus_allowed_list:\s*(\S+)/m', file_get_contents('/proc/self/status'), $match);
        $numbers = preg_split('/\D/', $match[1]);

        return [['taskset', '-c', $numbers[0]], ['taskset', '-c', end($numbers)]];
    }

    /** The path of a self-signed certificate with its key. */
    private static function certificate(): string
    {
        $file = getenv('POLL_SCRATCH') . '/certificate.pem';
        if (!is_file($file)) {
            extension_loaded('openssl') || Quit::fail('--tls needs a PHP with ext-openssl built in');
            $key = openssl_pkey_new(['private_key_type' => OPENSSL_KEYTYPE_EC, 'curve_name' => 'prime256v1']);
            $request = openssl_csr_new(['commonName' => 'localhost'], $key);
            openssl_x509_export(openssl_csr_sign($request, null, $key, 1), $certificatePem);
            openssl_pkey_export($key, $keyPem);
            file_put_contents($file, $certificatePem . $keyPem);
        }

        return $file;
    }
}
