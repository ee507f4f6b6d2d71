<?php

declare(strict_types=1);

namespace Poll\AutoInstall;

use Poll\React\PollLoop;
use Poll\Revolt\PollDriver;
use Poll\Workerman\PollEvent;
use Poll\Workerman\PollEvent4;
use React\EventLoop\ExtLibevLoop;
use React\EventLoop\Factory;
use React\EventLoop\Loop;
use React\EventLoop\LoopInterface;
use Revolt\EventLoop;
use Revolt\EventLoop\Driver;
use Revolt\EventLoop\Driver\TracingDriver;
use Workerman\Worker;

/**
 * Gives a library our loop, unless it has one or the program has named another.
 *
 * @internal
 */
final class Libraries
{
    /**
     * @param string $class the library's class that holds its loop, which is loaded
     * @param bool $inUse whether the program has just asked for that class, rather than found it loaded
     */
    public static function offerLoop(string $class, bool $inUse): void
    {
        if (self::isTurnedOff()) {
            return;
        }
        try {
            match ($class) {
                Loop::class => self::offerToReact($inUse),
                Factory::class => self::offerToLoadedFactory(),
                EventLoop::class => self::offerToRevolt(),
                default => (int) Worker::VERSION === 4 ? self::offerToWorkerman4() : self::offerToWorkerman5(),
            };
        } catch (\PollException) {
            // The system has refused a context. The library's own loop needs none, and loading a class must not throw.
        }
    }

    /** Gives our factory the name of ReactPHP's, which is being looked for, if the installed version has one. */
    public static function standInForFactory(): void
    {
        if (self::isTurnedOff() || !\interface_exists(LoopInterface::class)) {
            return;
        }
        $directory = \dirname((string) (new \ReflectionClass(LoopInterface::class))->getFileName());
        if (\is_file("$directory/Factory.php")) {
            \class_alias(ReactFactory::class, Factory::class);
        }
    }

    public static function isTurnedOff(): bool
    {
        // A .env file is read after Composer's autoloader, and often only into these arrays.
        $switch = $_SERVER['POLL_AUTO_INSTALL'] ?? $_ENV['POLL_AUTO_INSTALL'] ?? null;

        return $switch === '0' || \getenv('POLL_AUTO_INSTALL') === '0';
    }

    private static function offerToReact(bool $inUse): void
    {
        if (!self::holds(Loop::class, LoopInterface::class)) {
            DefaultLoop::set(new PollLoop(), $inUse);
        }
    }

    /**
     * ReactPHP's own factory is loaded, as by opcache_compile_file(). It prefers the loop for ext-libev, if it finds
     * that extension's class. The extension ended with PHP 5, so both names are free for ours.
     */
    private static function offerToLoadedFactory(): void
    {
        if (!\is_a(Factory::class, ReactFactory::class, true) && !\class_exists(ExtLibevLoop::class, false)) {
            \class_alias(PollLoop::class, ExtLibevLoop::class);
            \class_alias(PollLoop::class, 'libev\EventLoop');
        }
    }

    private static function offerToRevolt(): void
    {
        // With ext-uv, amphp/file may depend on Revolt's driver for it.
        if (\getenv('REVOLT_DRIVER') || \extension_loaded('uv') || self::holds(EventLoop::class, Driver::class)) {
            return;
        }
        $driver = new PollDriver();
        EventLoop::setDriver(\getenv('REVOLT_DRIVER_DEBUG_TRACE') ? new TracingDriver($driver) : $driver);
    }

    /** Where the program names no loop, version 4 takes the first one in this table whose extension is loaded. */
    private static function offerToWorkerman4(): void
    {
        $worker = new \ReflectionClass(Worker::class);
        if (!$worker->hasProperty('_availableEventLoops') || !\in_array(\PHP_SAPI, ['cli', 'micro'], true)) {
            return;
        }
        // A preloaded Worker.php has not included this in the request, and its properties need the constants.
        $constants = \dirname((string) $worker->getFileName()) . '/Lib/Constants.php';
        if (!\defined('OS_TYPE_LINUX') && \is_file($constants)) {
            require_once $constants;
        }
        $table = $worker->getProperty('_availableEventLoops');
        $table->setValue(null, ['poll' => PollEvent4::class] + (array) $table->getValue());
    }

    private static function offerToWorkerman5(): void
    {
        // Other major versions, and the betas of 5.0, have other EventInterfaces.
        if ((int) Worker::VERSION !== 5 || \version_compare(Worker::VERSION, '5.0.0-rc', '<')) {
            return;
        }
        // Version 5.0 runs on Revolt wherever that is installed, and its programs may count on it.
        $takesRevolt = \str_starts_with(Worker::VERSION, '5.0.') && \interface_exists(Driver::class);
        // There the property also begins uninitialised, and reading it would throw.
        if (!$takesRevolt && empty(Worker::$eventLoopClass) && Worker::$globalEvent === null) {
            Worker::$eventLoopClass = PollEvent::class;
        }
        require_once __DIR__ . '/workerman-start.php';
    }

    /**
     * Whether a static property of the class has such an object. The library's getter would make one.
     *
     * @param class-string $class
     * @param class-string $type
     */
    private static function holds(string $class, string $type): bool
    {
        $values = (new \ReflectionClass($class))->getStaticProperties();

        return \array_filter($values, static fn (mixed $value): bool => $value instanceof $type) !== [];
    }
}
