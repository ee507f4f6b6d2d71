<?php

declare(strict_types=1);

ini_set('memory_limit', '2G');
ini_set('display_errors', 'stderr');

spl_autoload_register(static function (string $class): void {
    $prefix = 'Poll\\Bench\\';
    if (str_starts_with($class, $prefix)) {
        require __DIR__ . '/src/' . strtr(substr($class, strlen($prefix)), '\\', '/') . '.php';
    }
});

// PHP goes on in silence without a JIT that it was asked for.
if (get_cfg_var('opcache.jit') && !(function_exists('opcache_get_status') && opcache_get_status(false)['jit']['on'])) {
    Poll\Bench\Quit::fail('--jit: this PHP has no OPcache, or its JIT did not start');
}
