<?php

declare(strict_types=1);

namespace Poll\Bench\Runner;

use Io\Poll\Context;
use Poll\Bench\Quit;

/** The contenders that the environment and the options name. */
final class Roster
{
    private const PEERS = ['ev' => 'EV_SO', 'event' => 'EVENT_SO', 'uv' => 'UV_SO'];

    /** What the frameworks, the peers and the curl row need of PHP's own extensions. */
    private const BUNDLED = ['ctype', 'curl', 'pcntl', 'posix', 'sockets'];

    private const JIT = [
        '-dopcache.enable_cli=1',
        '-dopcache.file_update_protection=0',
        '-dopcache.jit=tracing',
        '-dopcache.jit_buffer_size=64M',
    ];

    /** @return array<string, Contender> by name */
    public static function contenders(Options $options): array
    {
        // Assertions are off, as in production: AMPHP and Revolt assert on every read.
        $php = [
            '-dzend.assertions=-1',
            ...self::loading('extension', ...self::BUNDLED),
            ...($options->jit ? [...self::loading('zend_extension', 'opcache'), ...self::JIT] : []),
        ];
        $with = static fn (string $variable): array => [...$php, '-dextension="' . self::file($variable) . '"'];
        $all = ['poll' => new Contender('poll', $with('POLL_SO'))];
        if (getenv('BASELINE_SO')) {
            $all['baseline'] = new Contender('poll', $with('BASELINE_SO'));
        }
        // The runner loads no extension, so this class can only be PHP's own.
        $all += class_exists(Context::class)
            ? ['native' => new Contender('io-poll', $php, isPeer: true)]
            : ['poll-io' => new Contender('io-poll', $with('POLL_SO'))];
        $all['stream_select'] = new Contender('stream_select', $php, isPeer: true);
        foreach (array_filter(self::PEERS, 'getenv') as $name => $variable) {
            $all[$name] = new Contender($name, $with($variable), isPeer: true);
        }
        if (getenv('EVENT_SO')) {
            $all['reuse'] = new Contender('event', $with('EVENT_SO'));
        }
        if ($unknown = array_diff($options->only ?? [], array_keys($all))) {
            Quit::fail('no contender ' . implode(', ', $unknown) . '; at hand are ' . implode(', ', array_keys($all)));
        }
        $all = array_intersect_key($all, array_flip($options->only ?? array_keys($all)));
        foreach ($options->settings as $setting) {
            self::requireSetting($setting, $with('POLL_SO'));
            $all[$setting] = new Contender('poll', [...$with('POLL_SO'), "-d$setting"]);
        }

        return $all;
    }

    /** The path in that environment variable. */
    public static function file(string $variable): string
    {
        $path = (string) getenv($variable);

        return is_file($path) ? realpath($path) : Quit::fail("$variable is not a file: '$path'");
    }

    /** PHP ignores a setting that it does not know, and the column would then measure the default. */
    private static function requireSetting(string $setting, array $options): void
    {
        $check = '[$name, $value] = explode("=", $argv[1], 2) + [1 => null]; exit((int) (ini_get($name) !== $value));';
        $php = proc_open([PHP_BINARY, '-n', ...$options, "-d$setting", '-r', $check, '--', $setting], [], $pipes);
        proc_close($php) === 0 || Quit::fail("--set= takes NAME=VALUE, and PHP did not accept $setting");
    }

    /** @return list<string> the options that load those of PHP's bundled extensions that are not built in or absent */
    private static function loading(string $directive, string ...$names): array
    {
        $files = array_map(static fn (string $name): string => ini_get('extension_dir') . "/$name.so", $names);

        return array_map(static fn (string $file): string => "-d$directive=\"$file\"", array_filter($files, 'is_file'));
    }
}
