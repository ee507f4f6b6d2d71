<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Poll\Bench\Quit;
use Poll\Bench\Report\AppsChart;

/** Runs the rows of real programs, and enters their figures on the scoreboard. */
final class AppRows
{
    private const COUNTED_REPLIES = 2000;

    /** @var ?resource a temporary file */
    private $certificate = null;

    /** @var array<string, array<string, array<string, float>>> by framework, workload and contender */
    private array $ratios = [];

    public function __construct(
        private readonly Roster $roster,
        private readonly Scoreboard $board,
        private readonly Options $options,
    ) {
    }

    public function run(AppRow $row): void
    {
        if ($lack = $row->framework->lack()) {
            fwrite(STDERR, "skipped $row->name: $lack\n");
        } elseif ($this->options->counting) {
            $this->count($row);
        } else {
            $this->time($row);
        }
    }

    public function chart(): string
    {
        $this->ratios || Quit::fail('--apps-chart= needs a row of apps on which a peer has run');

        return (new AppsChart($this->ratios))->svg();
    }

    private function time(AppRow $row): void
    {
        $starters = [];
        foreach ($this->servers($row) as $name => $server) {
            $starters[$name] = fn (): Player => $this->player($name, $row, $server);
        }
        $rounds = Rounds::play($starters, $this->options->seconds);
        $this->board->medians('Server CPU nanoseconds per message', $row->name, $rounds, 'cpu');
        $ratios = $this->board->ratios('Server CPU per message against the best peer', $row->name, $rounds, 'cpu');
        if ($ratios) {
            $this->ratios[$row->framework->title()][$row->workload] = $ratios;
        }
    }

    private function count(AppRow $row): void
    {
        $bursts = (int) ceil(self::COUNTED_REPLIES / $row->active);
        foreach ($this->servers($row) as $name => $server) {
            $play = fn (array $tool): ?int => $this->player($name, $row, [...$tool, ...$server])->playCounted($bursts);
            $this->board->counts('message', $row->name, $name, new Counter("$name on $row->name", $play));
        }
    }

    /** @return iterable<string, list<string>> the command of each contender that has a loop for the framework */
    private function servers(AppRow $row): iterable
    {
        foreach ($this->roster->contenders as $name => $contender) {
            $loops = $name === 'baseline' ? getenv('BASELINE_LOOPS') : __DIR__ . '/../../../php/src';
            if ($name === 'c-lazy' && !$this->options->tls) {
                yield $name => [Roster::file('APP_FLOOR')];
            } elseif (!$loops) {
                fwrite(STDERR, "skipped $name on $row->name: BASELINE_LOOPS does not name its php/src\n");
            } elseif (isset($row->framework->loops()[$contender->loop])) {
                // As in production. AMPHP and Revolt assert on every read.
                yield $name => $contender->with('-dzend.assertions=-1')->command(
                    'app.php',
                    $row->framework->value,
                    (string) ($this->connections($row) + ($row->pattern === 'brief' ? $row->active : 0)),
                    $row->hasTimeouts ? '1' : '0',
                    $loops,
                    ...($this->options->tls ? [$this->certificate()] : []),
                );
            }
        }
    }

    /** @param list<string> $server */
    private function player(string $name, AppRow $row, array $server): AppPlayer
    {
        [$first, $last] = self::processors();

        return new AppPlayer("$name on $row->name", ['taskset', '-c', $first, ...$server], array_map('strval', [
            ...['taskset', '-c', $last, Roster::file('LOAD'), 'bursts'],
            ...['--pattern', $row->pattern],
            ...['--connections', $this->connections($row)],
            ...['--active', $row->active],
            ...['--bytes', $this->options->bytes],
            ...($this->options->tls ? ['--tls'] : []),
        ]));
    }

    /**
     * With TLS, no connection is in two bursts in a row. AMPHP calls feof() after an empty read, which moves a message
     * that has just come into OpenSSL's buffer, where the peers never see it.
     */
    private function connections(AppRow $row): int
    {
        $bursts = $this->options->tls && $row->pattern === 'echo' ? 2 : 1;

        return max($this->options->connections, $bursts * $row->active);
    }

    /** @return array{string, string} the first and the last that this process may use */
    private static function processors(): array
    {
        preg_match('/^Cpus_allowed_list:\s*(\S+)/m', file_get_contents('/proc/self/status'), $match);
        $numbers = preg_split('/\D/', $match[1]);

        return [$numbers[0], end($numbers)];
    }

    /** The path of a self-signed certificate with its key. */
    private function certificate(): string
    {
        if ($this->certificate === null) {
            extension_loaded('openssl') || Quit::fail('--tls needs a PHP with ext-openssl built in');
            $key = openssl_pkey_new(['private_key_type' => OPENSSL_KEYTYPE_EC, 'curve_name' => 'prime256v1']);
            $request = openssl_csr_new(['commonName' => 'localhost'], $key);
            openssl_x509_export(openssl_csr_sign($request, null, $key, 1), $certificatePem);
            openssl_pkey_export($key, $keyPem);
            fwrite($this->certificate = tmpfile(), $certificatePem . $keyPem);
        }

        return stream_get_meta_data($this->certificate)['uri'];
    }
}
