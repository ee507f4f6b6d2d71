<?php

declare(strict_types=1);

namespace Poll\Check;

use Dotenv\Dotenv;
use Symfony\Component\Dotenv\Dotenv as SymfonyDotenv;
use Webman\Config;

/** An application, loaded as far as its choice of loops goes: its autoloader, its .env file and webman's settings. */
final class Application
{
    private function __construct(private readonly string $directory)
    {
    }

    /** Null if the directory has none. */
    public static function load(string $directory, ?string $ownAutoloader): ?self
    {
        $autoloader = self::findAutoloader($directory, $ownAutoloader);
        if ($autoloader === null) {
            return null;
        }
        (static fn (): mixed => require $autoloader)();
        $application = new self($directory);
        $application->loadDotenv();

        return $application;
    }

    /** @return array{string, array<string, string>} webman's event_loop, and the eventLoop of each process that has one */
    public function webmanLoops(): array
    {
        if (!\class_exists(Config::class)) {
            return ['', []];
        }
        Config::load("$this->directory/config", ['route', 'container']);
        foreach (\is_dir("$this->directory/plugin") ? (array) \scandir("$this->directory/plugin") : [] as $plugin) {
            if (\is_dir($settings = "$this->directory/plugin/$plugin/config") && $plugin !== '..') {
                Config::load($settings, ['route', 'container'], "plugin.$plugin");
            }
        }
        $lists = ['' => Config::get('process', [])];
        foreach ((array) Config::get('plugin', []) as $vendor => $projects) {
            $lists["plugin.$vendor."] = Config::get("plugin.$vendor.process", []);
            foreach (\array_keys((array) $projects) as $project) {
                $lists["plugin.$vendor.$project."] = Config::get("plugin.$vendor.$project.process", []);
            }
        }
        $loops = [];
        foreach ($lists as $prefix => $processes) {
            foreach ((array) $processes as $name => $process) {
                if (\is_array($process) && !empty($process['eventLoop']) && !empty($process['enable'] ?? true)) {
                    $loops[$prefix . $name] = (string) $process['eventLoop'];
                }
            }
        }

        return [(string) Config::get('server.event_loop', ''), $loops];
    }

    private static function findAutoloader(string $directory, ?string $ownAutoloader): ?string
    {
        // Composer's own record also covers a vendor directory that was set only while it installed.
        if ($ownAutoloader !== null && \is_file($record = \dirname($ownAutoloader) . '/composer/installed.php')) {
            /** @var array{root?: array{install_path?: string}} $installed */
            $installed = require $record;
            if (\realpath($installed['root']['install_path'] ?? '/') === \realpath($directory)) {
                return $ownAutoloader;
            }
        }
        /** @var ?array{config?: array{vendor-dir?: string}} $manifest */
        $manifest = \json_decode((string) @\file_get_contents(\getenv('COMPOSER') ?: 'composer.json'), true);
        $vendor = \getenv('COMPOSER_VENDOR_DIR') ?: $manifest['config']['vendor-dir'] ?? 'vendor';

        return \realpath("$vendor/autoload.php") ?: null;
    }

    /** An application that has one of these libraries reads the file before it uses a loop. */
    private function loadDotenv(): void
    {
        if (!\is_file("$this->directory/.env")) {
            return;
        }
        if (\class_exists(Dotenv::class) && \method_exists(Dotenv::class, 'createUnsafeImmutable')) {
            Dotenv::createUnsafeImmutable($this->directory)->load();
        } elseif (\class_exists(SymfonyDotenv::class)) {
            (new SymfonyDotenv())->loadEnv("$this->directory/.env");
        }
    }
}
