--TEST--
The echo client and server carry 6 MB, and the client reports a server that is not there
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

[$address] = start_echo_server();
file_put_contents($path = __DIR__ . '/echo input é', $payload = random_bytes(6_000_000));
foreach (['a file' => '%2$s < %1$s', 'a pipe' => 'cat %s | %s'] as $label => $format) {
    $client = implode(' ', array_map('escapeshellarg', [PHP_BINARY, example('echo-client'), $address]));
    say("from $label", shell_exec(sprintf($format, escapeshellarg($path), $client)) === $payload);
}
unlink($path);
run_php(example('echo-client'), $address);

// The accepted end holds the port of a listener that is gone.
[$deaf, $peer] = tcp_pair();
run_php(example('echo-client'), stream_socket_get_name($deaf, false));
run_php(example('echo-server'), $address);
?>
--EXPECTF--
from a file: true
from a pipe: true
exit code: 0
Cannot connect: Connection refused
exit code: 1
Cannot listen: Address %Sin use
exit code: 1
the server still runs: true
