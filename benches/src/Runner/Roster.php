<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Io\Poll\Context;
use Poll\Bench\Quit;

/** The contenders that the environment names. */
final class Roster
{
    private const PEERS = [
        'ev' => 'EV_SO',
        'event' => 'EVENT_SO',
        'event-cl' => 'EVENT_SO',
        'uv' => 'UV_SO',
        'swoole' => 'SWOOLE_SO',
    ];

    private const JIT = [
        '-dopcache.enable_cli=1',
        '-dopcache.file_update_protection=0',
        '-dopcache.jit=tracing',
        '-dopcache.jit_buffer_size=64M',
    ];

    /** @param array<string, Contender> $contenders */
    private function __construct(public readonly array $contenders)
    {
    }

    public static function fromEnvironment(bool $jit): self
    {
        // The runner loads no extension, so this class can only be PHP's own.
        $native = class_exists(Context::class);
        $all = ['poll' => new Contender(self::php('POLL_SO'), 'poll')];
        if (getenv('BASELINE_SO')) {
            $all['baseline'] = new Contender(self::php('BASELINE_SO'), 'poll');
        }
        if ($native) {
            $all['native'] = new Contender(self::php(), 'io-poll', isPeer: true);
        } else {
            $all['poll-io'] = new Contender(self::php('POLL_SO'), 'io-poll');
        }
        $all['stream_select'] = new Contender(self::php(), 'stream_select', isPeer: true);
        foreach (array_filter(self::PEERS, 'getenv') as $name => $variable) {
            $all[$name] = new Contender(self::php($variable), $name, isPeer: true);
        }
        if ($jit) {
            $options = [...self::loading('zend_extension', 'opcache'), ...self::JIT];
            $all = array_map(static fn (Contender $contender): Contender => $contender->with(...$options), $all);
        }
        if (getenv('PHP86')) {
            $all['php8.6'] = new Contender([self::file('PHP86'), '-n', ...($jit ? self::JIT : [])], 'io-poll');
        }
        foreach (['c-eager' => 'eager', 'c-lazy' => 'lazy'] as $name => $mode) {
            $all[$name] = new Contender([self::file('FLOOR')], $mode, isPhp: false);
        }

        return new self($all);
    }

    /** @param list<string> $names */
    public function only(array $names): self
    {
        $known = array_keys($this->contenders);
        if ($unknown = array_diff($names, $known)) {
            Quit::fail('no contender ' . implode(', ', $unknown) . '; at hand are ' . implode(', ', $known));
        }

        return new self(array_intersect_key($this->contenders, array_flip($names)));
    }

    /** @return array<string, Contender> */
    public function inPhp(): array
    {
        return array_filter($this->contenders, static fn (Contender $contender): bool => $contender->isPhp);
    }

    /** @return array<string, Contender> those that can wait for curl, PHP alone under the name of its function */
    public function forCurl(): array
    {
        $names = ['poll' => 'poll', 'baseline' => 'baseline', 'stream_select' => 'curl_multi_select'];
        $contenders = [];
        foreach (array_intersect_key($this->contenders, $names) as $name => $contender) {
            $contenders[$names[$name]] = $contender->with(...self::loading('extension', 'curl'));
        }

        return $contenders;
    }

    /** The path in that environment variable. */
    public static function file(string $variable): string
    {
        $path = (string) getenv($variable);

        return is_file($path) ? realpath($path) : Quit::fail("$variable is not a file: '$path'");
    }

    /** @return list<string> the option that loads one of PHP's bundled extensions; none if it is built in or absent */
    private static function loading(string $directive, string $name): array
    {
        $file = ini_get('extension_dir') . "/$name.so";

        return is_file($file) ? ["-d$directive=$file"] : [];
    }

    /** @return list<string> */
    private static function php(?string $extensionVariable = null): array
    {
        $extension = $extensionVariable ? ['-d', 'extension=' . self::file($extensionVariable)] : [];

        return [PHP_BINARY, '-n', ...$extension];
    }
}
