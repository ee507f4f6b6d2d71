--TEST--
The extension refuses to load over a class that it cannot do without, and names it
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

$library = getenv('POLL_SO');
foreach (['PollBackend', 'PollContext', 'PollException', 'PollHandle', 'PollWatcher'] as $name) {
    $code = "class $name {} \$object = new $name(); dl(" . var_export(basename($library), true) . ');';
    [$process, , $output] = start_php('-n', '-d', 'extension_dir="' . dirname($library) . '"', '-r', $code);
    preg_match('/Cannot load.*declared/', stream_get_contents($output), $match);
    echo $match[0], '; exit code ', proc_close($process), "\n";
}
?>
--EXPECT--
Cannot load poll: the class PollBackend is already declared; exit code 255
Cannot load poll: the class PollContext is already declared; exit code 255
Cannot load poll: the class PollException is already declared; exit code 255
Cannot load poll: the class PollHandle is already declared; exit code 255
Cannot load poll: the class PollWatcher is already declared; exit code 255
