<?php

declare(strict_types=1);

namespace Poll\Bench\App;

/** A framework that a server is written for: where its code is, and which loops it runs on. */
enum Framework: string
{
    case React = 'react';
    case Amp = 'amp';
    case Workerman = 'workerman';

    public function title(): string
    {
        return match ($this) {
            self::React => 'ReactPHP',
            self::Amp => 'AMPHP',
            self::Workerman => 'Workerman',
        };
    }

    /** @return array<string, class-string> by the loop's name in the roster */
    public function loops(): array
    {
        return match ($this) {
            self::React => [
                'poll' => \Poll\React\PollLoop::class,
                'stream_select' => \React\EventLoop\StreamSelectLoop::class,
                'ev' => \React\EventLoop\ExtEvLoop::class,
                'event' => \React\EventLoop\ExtEventLoop::class,
                'uv' => \React\EventLoop\ExtUvLoop::class,
            ],
            self::Amp => [
                'poll' => \Poll\Revolt\PollDriver::class,
                'stream_select' => \Revolt\EventLoop\Driver\StreamSelectDriver::class,
                'ev' => \Revolt\EventLoop\Driver\EvDriver::class,
                'event' => \Revolt\EventLoop\Driver\EventDriver::class,
                'uv' => \Revolt\EventLoop\Driver\UvDriver::class,
            ],
            self::Workerman => [
                'poll' => \Poll\Workerman\PollEvent::class,
                'stream_select' => \Workerman\Events\Select::class,
                'ev' => \Workerman\Events\Ev::class,
                'event' => \Workerman\Events\Event::class,
            ],
        };
    }

    /** @param array<string, mixed> $settings the arguments of Server's constructor */
    public function server(array $settings): Server
    {
        return match ($this) {
            self::React => new ReactServer(...$settings),
            self::Amp => new AmpServer(...$settings),
            self::Workerman => new WorkermanServer(...$settings),
        };
    }

    /** What the environment lacks for it, if anything. */
    public function lack(bool $http): ?string
    {
        if (!is_file(self::autoloader())) {
            return 'POLL_LIBRARIES does not name the unpacked ReactPHP and Revolt';
        }
        $absent = array_filter($this->checkouts($http), static fn (string $name): bool => !is_dir(self::folder($name)));

        return $absent ? 'FRAMEWORKS does not name a folder that has ' . implode(', ', $absent) : null;
    }

    /** @param string $loops the folder of this project's loops */
    public function load(string $loops, bool $http): void
    {
        // Debian's ReactPHP is older than PHP 8.2's deprecations.
        error_reporting(E_ALL & ~E_DEPRECATED);
        $loader = require self::autoloader();
        $loader->addPsr4('Poll\\', $loops);
        $loader->addPsr4('Revolt\\', getenv('POLL_LIBRARIES') . '/usr/share/php/Revolt');
        foreach (array_map(self::folder(...), $this->checkouts($http)) as $folder) {
            $autoload = json_decode(file_get_contents("$folder/composer.json"), true)['autoload'];
            foreach ($autoload['psr-4'] as $namespace => $source) {
                $loader->addPsr4($namespace, "$folder/$source", prepend: true);
            }
            foreach ($autoload['files'] ?? [] as $file) {
                require "$folder/$file";
            }
        }
    }

    /** @return list<string> the folders under FRAMEWORKS */
    private function checkouts(bool $http): array
    {
        $server = ['http-server', 'http', 'socket', 'sync', 'pipeline', 'uri', 'uri-interfaces', 'http-message', 'log'];

        return match ($this) {
            self::React => [],
            self::Amp => ['amp', 'byte-stream', ...($http ? $server : [])],
            self::Workerman => ['workerman', 'coroutine'],
        };
    }

    private static function autoloader(): string
    {
        return getenv('POLL_LIBRARIES') . '/usr/share/icinga-php/vendor/vendor/autoload.php';
    }

    private static function folder(string $checkout): string
    {
        return getenv('FRAMEWORKS') . "/$checkout";
    }
}
