<?php

// For the tests of the C API, which load phpt/capi/probe.c. On PHP 8.6 they test PHP's own functions.

function php_config(string $option): string
{
    $config = getenv('PHP_CONFIG') ?: dirname(getenv('PHP') ?: '') . '/php-config';
    is_executable($config) || $config = 'php-config';
    return trim(shell_exec(escapeshellarg($config) . " $option 2>/dev/null") ?? '');
}

/** The start of a command that compiles C against this PHP's headers. */
function compiler(): string
{
    return 'cc -Wall -Werror -D_GNU_SOURCE ' . preg_replace('/(?<!\S)-I/', '-isystem ', php_config('--includes'));
}

/** For SKIPIF sections: compiles an extension in phpt/capi, once. A compiler's complaint breaks the test. */
function need_probe(string $name = 'probe'): void
{
    need_program('cc');
    php_config('--version') === PHP_VERSION or die("skip needs this PHP's php-config in PHP_CONFIG");

    chdir(__DIR__ . '/../capi');
    flock($lock = fopen("$name.c", 'r'), LOCK_EX);
    if (!is_file("$name.so")) {
        $linking = PHP_OS_FAMILY === 'Darwin' ? '-undefined dynamic_lookup' : '';
        passthru(compiler() . " -shared -fPIC -pthread -I../../include $linking $name.c -o $name.so 2>&1");
    }
}

function need_our_c_api(): void
{
    PHP_VERSION_ID < 80600 or die("skip the C API is PHP's own");
    need_probe();
}

/** An initialised php_poll_ctx on the backend under test, which lasts until the script ends. */
function c_context(): int
{
    $context = probe_create_by_name(backend()->value);
    register_shutdown_function(fn () => probe('destroy', $context));
    probe('init', $context);
    return $context;
}

/** Calls php_poll_NAME and prints its result, with the error if it failed. */
function c_call(string $label, string $name, int $context, int ...$arguments): void
{
    $result = probe($name, $context, ...$arguments);
    if (is_array($result)) {
        $result = array_map(fn ($event) => "$event[data]=" . event_names($event['revents']), $result);
        sort($result);
    }
    say($label, $result === -1 ? probe('error_string', probe('get_error', $context)) : $result);
}
