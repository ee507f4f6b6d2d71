--TEST--
The manual's TLS client sends all, says why it cannot connect or shake hands, and ends at a reset
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('openssl');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';
require __DIR__ . '/../inc/tls.php';

preg_match('/### Connecting, and TLS.*?```php\n(.*?)```/s', file_get_contents(__DIR__ . '/../../docs/api.md'), $match);
fwrite($script = tmpfile(), $match[1]);
$options = tls_server_options();
$listener = stream_socket_server('tls://127.0.0.1:0', context: stream_context_create(['ssl' => $options]));
$port = explode(':', stream_socket_get_name($listener, false))[1];

$run = function (string $host, Closure $serve) use ($script, $options, $port) {
    $trust = "openssl.cafile={$options['local_cert']}";
    [$process, , $output] = start_php('-d', $trust, stream_get_meta_data($script)['uri'], "$host:$port");
    $serve();
    echo stream_get_contents($output);
    proc_close($process);
};
$run('localhost', function () use ($listener) {
    $client = stream_socket_accept($listener);
    fwrite($client, 'received: ' . strlen(stream_get_contents($client, 12_000_000)) . "\n");
});
// Closing with bytes unread resets the connection.
$run('localhost', fn () => fread(stream_socket_accept($listener), 1));
$run('127.0.0.1', fn () => @stream_socket_accept($listener));
stream_socket_shutdown($listener, STREAM_SHUT_RDWR);
fclose($listener);
$run('127.0.0.1', fn () => null);
?>
--EXPECTF--
received: 12000000
the peer has gone
%scertificate%s did not match%s
%SConnection refused
