<?php

declare(strict_types=1);

namespace Poll\Check;

use Poll\Internal\Extension;
use PollContext;

/** What does not depend on the application: the extension in this PHP, and the process's descriptor limits. */
final class Runtime
{
    public static function isExtensionUsable(): bool
    {
        if (!\class_exists(Extension::class, false)) {
            require __DIR__ . '/../../src/Internal/Extension.php';
        }

        return Extension::isSupported();
    }

    public static function describeExtension(Report $report): void
    {
        $version = \phpversion('poll');
        [$iniFile, $exists] = self::findIniLine();
        if ($version === false) {
            $report->add('Extension', 'not loaded in ' . \PHP_BINARY . ' (PHP ' . \PHP_VERSION . ')');
            if ($iniFile === null) {
                $report->fail('No ini file names it.', 'Install it, and add "extension=poll.so" to ' . self::phpIni());
            } else {
                $report->fail("$iniFile names it, but PHP could not load it.", 'Build and install it for this PHP.');
            }

            return;
        }
        if ($exists) {
            $report->add('Extension', "poll $version, loaded from $iniFile");
        } else {
            $report->add('Extension', "poll $version, loaded from no ini file, as by -d extension=");
            $report->add('', 'For the PHP processes that the application starts, name it in ' . self::phpIni());
        }
        if (!self::isExtensionUsable()) {
            $report->fail('That version is too old for this package.', 'Upgrade the extension.');
        }
    }

    /** Also names the backend, since making a context is what raises the soft limit. */
    public static function describeLimits(Report $report): void
    {
        [$softAtStart] = self::limits();
        if (self::isExtensionUsable()) {
            try {
                $report->add('Backend', \strtolower((new PollContext())->getBackend()->name));
            } catch (\PollException $refusal) {
                $report->add('Backend', 'none');
                $report->fail($refusal->getMessage(), 'See what the system forbids this process.');
            }
        }
        [$soft, $hard] = self::limits();
        $raised = $soft === $softAtStart ? '' : ", which a loop raises to $soft";
        $report->add('Descriptors', "soft limit $softAtStart$raised; hard limit $hard");
        $setting = \ini_get('poll.raise_descriptor_limit');
        if ($soft !== $hard && $setting !== false && !\filter_var($setting, \FILTER_VALIDATE_BOOL)) {
            $report->add('', 'poll.raise_descriptor_limit is off, so the soft limit stays.');
        }
    }

    /** @return array{string, string} the soft and the hard limit */
    private static function limits(): array
    {
        if (\function_exists('posix_getrlimit') && $limits = \posix_getrlimit()) {
            return [(string) $limits['soft openfiles'], (string) $limits['hard openfiles']];
        }
        $text = @\file_get_contents('/proc/self/limits') ?: null;
        if ($text === null && \PHP_OS_FAMILY !== 'Windows' && \function_exists('shell_exec')) {
            $text = \shell_exec('echo Max open files $(ulimit -Sn) $(ulimit -Hn)');
        }
        $match = [];
        \preg_match('/^Max open files +(\w+) +(\w+)/m', (string) $text, $match);

        return [$match[1] ?? 'unknown', $match[2] ?? 'unknown'];
    }

    /** @return array{?string, bool} the ini file that names the extension, and whether the library that it names exists */
    private static function findIniLine(): array
    {
        $found = [null, false];
        $scanned = \explode(",\n", \rtrim((string) \php_ini_scanned_files(), "\n"));
        foreach (\array_filter([(string) \php_ini_loaded_file(), ...$scanned]) as $file) {
            // One line at a time, since a later "extension" would hide an earlier one.
            foreach (\preg_grep('/^\s*extension\s*=/i', @\file($file) ?: []) ?: [] as $line) {
                $library = (string) \current(@\parse_ini_string($line) ?: []);
                if (\preg_match('/^(lib|php_)?poll\b/', \basename($library))) {
                    $found = [$file, self::isInstalled($library)];
                    if ($found[1]) {
                        return $found;
                    }
                }
            }
        }

        return $found;
    }

    private static function isInstalled(string $library): bool
    {
        $directory = (string) \ini_get('extension_dir');
        $paths = \basename($library) === $library
            ? ["$directory/$library", "$directory/$library.so", "$directory/php_$library.dll"]
            : [$library];

        return \array_filter($paths, \is_file(...)) !== [];
    }

    private static function phpIni(): string
    {
        return \php_ini_loaded_file() ?: \PHP_CONFIG_FILE_PATH . '/php.ini';
    }
}
