<?php

// For SKIPIF sections. Each function ends the section with a reason, or returns.

// phpcs:disable PSR1.Files.SideEffects
require_once __DIR__ . '/helpers.php';

function need_extensions(string ...$names): void
{
    foreach ($names as $name) {
        extension_loaded($name) or die("skip needs ext-$name");
    }
}

function need_backend(PollBackend ...$backends): void
{
    in_array(context()->getBackend(), $backends, true)
        or die('skip only for ' . implode(' and ', array_column($backends, 'value')));
}

function need_edge_triggering(): void
{
    need_backend(PollBackend::Epoll, PollBackend::Kqueue);
}

/** $what is what the test needs of it, unless the rest of the section shows that. */
function need_linux(string $what = ''): void
{
    PHP_OS_FAMILY === 'Linux' or die($what ? "skip needs Linux's $what" : 'skip only for Linux');
}

/** A shell on macOS allows 256. */
function need_descriptors(int $count): void
{
    $limit = trim(shell_exec('ulimit -n'));
    $limit === 'unlimited' || $limit >= $count or die("skip needs `ulimit -n $count`");
}

function need_program(string $name): void
{
    shell_exec('command -v ' . escapeshellarg($name)) or die("skip needs $name");
}

/** For tests that count system calls, measure PHP's memory or lower a limit. */
function need_no_valgrind(): void
{
    getenv('VALGRIND_OPTS') === false or die('skip not under valgrind');
}

/** For tests of the extension's own Io\Poll and Time classes. */
function need_php_before_86(): void
{
    PHP_VERSION_ID < 80600 or die('skip PHP 8.6 has its own Io\Poll');
}
