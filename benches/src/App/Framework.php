<?php

declare(strict_types=1);

namespace Poll\Bench\App;

use Poll\Bench\Quit;

/** A framework that the message server is written for: where its code is, and which loops it runs on. */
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

    public function server(bool $timeouts, ?string $certificate): Server
    {
        return match ($this) {
            self::React => new ReactServer($timeouts, $certificate),
            self::Amp => new AmpServer($timeouts, $certificate),
            self::Workerman => new WorkermanServer($timeouts, $certificate),
        };
    }

    /** What the environment lacks for it, if anything. */
    public function lack(): ?string
    {
        if (!is_file(self::autoloader())) {
            return 'POLL_LIBRARIES does not name the unpacked ReactPHP and Revolt';
        }
        $absent = array_filter($this->checkouts(), static fn (string $name): bool => !is_dir(self::source($name)));

        return $absent ? 'FRAMEWORKS does not name a folder with ' . implode(' and ', $absent) . ' in it' : null;
    }

    /** @param string $loops the folder of this project's loops */
    public function load(string $loops): void
    {
        $this->lack() === null || Quit::fail($this->lack());
        // Debian's ReactPHP is older than PHP 8.2's deprecations.
        error_reporting(E_ALL & ~E_DEPRECATED);
        $loader = require self::autoloader();
        $loader->addPsr4('Poll\\', $loops);
        $loader->addPsr4('Revolt\\', getenv('POLL_LIBRARIES') . '/usr/share/php/Revolt');
        foreach ($this->checkouts() as $namespace => $name) {
            $loader->addPsr4($namespace, self::source($name));
        }
        if ($this === self::Amp) {
            foreach (['functions', 'Future/functions', 'Internal/functions'] as $file) {
                require self::source('amp') . "/$file.php";
            }
        }
    }

    /** @return array<string, string> the folders under FRAMEWORKS, by namespace */
    private function checkouts(): array
    {
        return match ($this) {
            self::React => [],
            self::Amp => ['Amp\\' => 'amp', 'Amp\\ByteStream\\' => 'byte-stream'],
            self::Workerman => ['Workerman\\' => 'workerman'],
        };
    }

    private static function autoloader(): string
    {
        return getenv('POLL_LIBRARIES') . '/usr/share/icinga-php/vendor/vendor/autoload.php';
    }

    private static function source(string $checkout): string
    {
        return getenv('FRAMEWORKS') . "/$checkout/src";
    }
}
