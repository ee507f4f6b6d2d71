--TEST--
Where PHP tells one kind of stream from another, it takes a watched one for what it is
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';
require __DIR__ . '/../inc/fixtures.php';

$directory = scratch_directory();
$filled = fn ($stream, string $bytes) => fwrite($stream, $bytes) && rewind($stream) ? $stream : null;
$options = function ($stream): array {
    $socket = function_exists('socket_import_stream') ? socket_import_stream($stream) : null;
    $names = [[SOL_SOCKET, SO_TYPE], [SOL_SOCKET, SO_KEEPALIVE], [SOL_TCP, TCP_NODELAY]];
    return array_map(fn ($name) => @socket_get_option($socket, ...$name), $names);
};
$describe = fn ($stream) => [
    array_diff_key(stream_get_meta_data($stream), ['uri' => 0]),
    extension_loaded('sockets') ? $options($stream) : null,
];
$address = fn (string $scheme) => "$scheme://" . ($scheme[2] === 'p' ? '127.0.0.1:0' : "$directory/" . hrtime(true));
$connect = fn (string $scheme, $server) => stream_socket_client("$scheme://" . stream_socket_get_name($server, false));

// Each passes its streams through $take, which may watch them.
$accept = fn (string $scheme) => function (Closure $take) use ($address, $connect, $describe, $scheme) {
    $settings = stream_context_create(['socket' => ['tcp_nodelay' => true, 'so_keepalive' => true]]);
    $client = $take($connect($scheme, $listener = $take(stream_socket_server($address($scheme), context: $settings))));
    $accepted = stream_socket_accept($listener);
    fwrite($client, "one\n");
    return [fgets($accepted), $describe($accepted), $describe($client), $describe($listener)];
};
$datagram = fn (string $scheme) => function (Closure $take) use ($address, $connect, $describe, $scheme) {
    $server = $take(stream_socket_server($address($scheme), flags: STREAM_SERVER_BIND));
    $client = $take($connect($scheme, $server));
    array_map(fn ($bytes) => stream_socket_sendto($client, $bytes), ['one', 'two']);
    return [stream_socket_recvfrom($server, 100), fread($server, 100), $describe($server), $describe($client)];
};
$copy = fn (string $mode) => function (Closure $take) use ($filled, $directory, $mode) {
    file_put_contents("$directory/copy", 'old ');
    [$from, $to] = [$take($filled(tmpfile(), str_repeat('0123456789', 3000))), $take(fopen("$directory/copy", $mode))];
    $counts = [stream_copy_to_stream($from, $to, 5, 2), fgetc($from), stream_copy_to_stream($from, $to)];
    return [$counts, ftell($from), ftell($to), feof($from), md5_file("$directory/copy")];
};
$cases = [
    'accepting TCP' => $accept('tcp'),
    'accepting a Unix socket' => $accept('unix'),
    'UDP' => $datagram('udp'),
    'Unix datagrams' => $datagram('udg'),
    'copying between files' => $copy('r+'),
    'copying to the end of a file' => $copy('a'),
    'one long read of a file' => fn ($take) => strlen(fread($take($filled(tmpfile(), str_repeat('x', 30000))), 25000)),
    'one long read of php://temp' => fn ($take) => strlen(
        fread($take($filled(fopen('php://temp', 'r+'), str_repeat('x', 30000))), 25000),
    ),
    'writing through a wrapper' => fn ($take) => [
        fwrite($take(wrap($file = tmpfile())), str_repeat('x', 30000)),
        ftell($file),
    ],
    'reading an imported socket' => function (Closure $take) {
        [$stream, $peer] = tcp_pair();
        stream_set_blocking($stream, false);
        return extension_loaded('sockets') ? [@socket_read(socket_import_stream($take($stream)), 9)] : [];
    },
    // Only for a plain file does it look up the time.
    'exif' => function (Closure $take) use ($directory) {
        file_put_contents("$directory/image", "\xff\xd8\xff\xda\x00\x02");
        touch("$directory/image", 1000);
        return extension_loaded('exif') ? exif_read_data($take(fopen("$directory/image", 'r'))) : [];
    },
];
foreach ($cases as $name => $case) {
    $context = context();
    $unwatched = $case(fn ($stream) => $stream);
    $watched = $case(fn ($stream) => [watch($context, $stream), $context->wait(0), $stream][2]);
    say($name, $watched === $unwatched && $watched !== false ?: [$watched, $unwatched]);
}
?>
--EXPECT--
accepting TCP: true
accepting a Unix socket: true
UDP: true
Unix datagrams: true
copying between files: true
copying to the end of a file: true
one long read of a file: true
one long read of php://temp: true
writing through a wrapper: true
reading an imported socket: true
exif: true
