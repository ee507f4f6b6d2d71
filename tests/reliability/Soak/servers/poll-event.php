<?php

// An echo server that calls PollEvent as Workerman would, for where there is no checkout of Workerman.

require 'vendor/autoload.php';

$loop = new Poll\Workerman\PollEvent();
$timeouts = [];

$close = function ($client) use ($loop, &$timeouts): void {
    $loop->offReadable($client);
    $loop->offWritable($client);
    unset($timeouts[(int) $client]);
    fclose($client);
};
$serve = function ($client, string $owed = '') use ($loop, $close, &$serve, &$timeouts): void {
    $loop->offDelay($timeouts[(int) $client] ?? 0);
    $bytes = $owed !== '' ? $owed : (string) @fread($client, 65536);
    $sent = @fwrite($client, $bytes);
    if ($sent === false || ($bytes === '' && feof($client))) {
        $close($client);
        return;
    }
    $timeouts[(int) $client] = $loop->delay(600, $close, [$client]);
    if (($rest = substr($bytes, $sent)) !== '') {
        $loop->offReadable($client);
        $loop->onWritable($client, fn () => $serve($client, $rest));
    } elseif ($owed !== '') {
        $loop->offWritable($client);
        $loop->onReadable($client, $serve);
    }
};

$options = stream_context_create(['socket' => ['backlog' => 4096]]);
$listener = stream_socket_server('tcp://127.0.0.1:0', context: $options);
$loop->onReadable($listener, function ($listener) use ($loop, $serve) {
    stream_set_blocking($client = stream_socket_accept($listener), false);
    stream_set_read_buffer($client, 0);
    $loop->onReadable($client, $serve);
});
echo 'Listening on ', stream_socket_get_name($listener, false), ' with ', $loop::class, "\n";
$loop->run();
