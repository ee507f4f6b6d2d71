<?php

// phpcs:disable PSR1.Files.SideEffects
require __DIR__ . '/../inc/without.php';

/** The functions that the extension wraps, as its source declares them. */
function wrapped_functions(): array
{
    $patch = __DIR__ . '/../../src/patch';
    $source = implode(array_map('file_get_contents', [...glob("$patch/*.rs"), ...glob("$patch/*/*.rs")]));
    preg_match_all('/\w: c"(\w+)" =>/', $source, $names);
    return $names[1];
}

/** Compares a group of calls.php, with nothing watched and with everything. */
function compare_calls(string $group): void
{
    $expected = php_output(false, __DIR__ . '/calls.php', $group);
    compare_output('loaded', $expected, php_output(true, __DIR__ . '/calls.php', $group));
    compare_output('watched', $expected, php_output(true, __DIR__ . '/calls.php', $group, 'watched'));
}
