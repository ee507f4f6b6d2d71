<?php

// Comparing a script's output with that of a PHP without the extension.

/** The output and exit code of a PHP with this one's settings. */
function php_output(bool $hasPoll, string ...$arguments): string
{
    $settings = file_get_contents(php_ini_loaded_file());
    $ini = tmpfile();
    fwrite($ini, $hasPoll ? $settings : str_replace('extension="' . getenv('POLL_SO') . '"', '', $settings));
    $php = [PHP_BINARY, '-c', stream_get_meta_data($ini)['uri'], '-d', 'display_errors=1', '-d', 'error_reporting=-1'];
    $run = function (string ...$arguments) use ($php) {
        $process = proc_open([...$php, ...$arguments], [['null'], ['pipe', 'w'], ['redirect', 1]], $pipes);
        return stream_get_contents($pipes[1]) . 'exit code: ' . proc_close($process) . "\n";
    };
    static $isChecked = false;
    if (!$hasPoll && !$isChecked) {
        $isChecked = $run('-r', 'exit(extension_loaded("poll") ? 1 : 0);') === "exit code: 0\n"
            or die("the extension could not be left out\n");
    }
    return $run(...$arguments);
}

/** Prints "label: same", or the first line that differs. */
function compare_output(string $label, string $expected, string $actual): void
{
    foreach (array_map(null, explode("\n", $expected), explode("\n", $actual)) as [$theirs, $ours]) {
        if ($theirs !== $ours) {
            echo "$label:\n  without the extension: $theirs\n  with it:               $ours\n";
            return;
        }
    }
    echo "$label: ", str_ends_with($expected, "exit code: 0\n") ? "same\n" : "both failed\n$expected";
}
