<?php

// Composer runs this file. It has ReactPHP, Revolt and Workerman take our loops when the program first uses them.
// Every request of every application pays for it, so it loads nothing before then.

declare(strict_types=1);

namespace Poll;

use Poll\AutoInstall\Libraries;
use React\EventLoop\Factory;
use React\EventLoop\Loop;
use Revolt\EventLoop;
use Workerman\Worker;

(static function (): void {
    if (\version_compare((string) \phpversion('poll'), '0.3.0', '<') || \getenv('POLL_AUTO_INSTALL') === '0') {
        return;
    }

    // A preload script gets no loops. Each request that finds its classes loaded makes its own choice.
    $preloadScript = \ini_get('opcache.preload');
    $isPreloading = $preloadScript && \stream_resolve_include_path($preloadScript) === (\get_included_files()[0] ?? '');
    $awaited = [];
    foreach ($isPreloading ? [] : [Factory::class, Loop::class, EventLoop::class, Worker::class] as $class) {
        if (\class_exists($class, false)) {
            Libraries::offerLoop($class, inUse: false);
        } else {
            $awaited[$class] = true;
        }
    }

    // It stays registered: PHP skips an autoloader if another is removed while a class is being looked for.
    \spl_autoload_register(static function (string $class) use (&$awaited): void {
        if ($class === Factory::class) {
            Libraries::standInForFactory();
            return;
        }
        if (!($awaited[$class] ?? false)) {
            return;
        }
        // The other autoloaders load the class. They begin with this one, which must then pass.
        $awaited[$class] = false;
        try {
            \spl_autoload_call($class);
        } finally {
            $awaited[$class] = !\class_exists($class, false);
        }
        if (!$awaited[$class]) {
            Libraries::offerLoop($class, inUse: true);
        }
    }, prepend: true);
})();
