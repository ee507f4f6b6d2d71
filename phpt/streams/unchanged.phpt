--TEST--
PHP's functions treat a watched stream as they treat an unwatched one
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';
need_linux('terminals, which keep the output of a child that has ended');
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';
require __DIR__ . '/../inc/fixtures.php';

// Each gives a stream with "one\ntwo\n" and then the end to read, and whatever must stay alive.
$fed = function (array $pair) {
    fwrite($pair[1], "one\ntwo\n");
    stream_socket_shutdown($pair[1], STREAM_SHUT_WR);
    stream_set_blocking($pair[0], true);
    return $pair;
};
$filled = fn ($stream) => [fwrite($stream, "one\ntwo\n") && rewind($stream) ? $stream : null];
$child = function (array $descriptor) {
    // A terminal that translates line ends passes the lines on one by one.
    $process = proc_open('[ -t 1 ] && stty -opost <&1; printf "one\ntwo\n"', [1 => $descriptor], $pipes);
    await_end($process);
    $read = [$pipes[1]];
    stream_select($read, $none, $none, 20);
    return [$pipes[1], $process];
};
$kinds = [
    'Unix socket' => fn () => $fed(pair()),
    'TCP' => fn () => $fed(tcp_pair()),
    'filtered' => fn () => [($pair = $fed(pair()))[0], $pair, stream_filter_append($pair[0], 'string.rot13')],
    'user wrapper' => fn () => [wrap(($pair = $fed(pair()))[0]), $pair],
    'pipe' => fn () => $child(['pipe', 'w']),
    'terminal' => fn () => $child(['pty']),
    'popen' => fn () => [popen('printf "one\ntwo\n" 2>/dev/null; exit 3', 'r')],
    'file' => fn () => $filled(tmpfile()),
    '/dev/null' => fn () => [fopen('/dev/null', 'r+')],
];
$copy = function ($stream) {
    $count = stream_copy_to_stream($stream, $file = tmpfile());
    return [$count, stream_get_contents($file, offset: 0)];
};
$uses = [
    'metadata' => fn ($stream) => array_diff_key(stream_get_meta_data($stream), ['uri' => 0, 'wrapper_data' => 0]),
    'queries' => fn ($stream) => [
        stream_isatty($stream), stream_is_local($stream), stream_supports_lock($stream), get_resource_type($stream),
        (fstat($stream) ?: [])['mode'] ?? null, (bool) stream_socket_get_name($stream, false),
        function_exists('posix_isatty') && posix_isatty($stream),
    ],
    'options' => fn ($stream) => [
        stream_set_timeout($stream, 5), stream_set_chunk_size($stream, 100), stream_set_read_buffer($stream, 0),
        stream_set_write_buffer($stream, 0), stream_set_blocking($stream, false), flock($stream, LOCK_SH),
        fflush($stream), fsync($stream),
    ],
    'lines' => fn ($stream) => [fgets($stream), ftell($stream), fgets($stream), fgets($stream), feof($stream)],
    'seek' => fn ($stream) => [fgetc($stream), fseek($stream, 2, SEEK_CUR), fgets($stream), rewind($stream)],
    'fread' => fn ($stream) => [fread($stream, 5), fread($stream, 100)],
    'contents' => stream_get_contents(...),
    'copy' => $copy,
    'copy after a line' => fn ($stream) => [fgets($stream), $copy($stream)],
    'select' => function ($stream) {
        $read = [$stream];
        return stream_select($read, $none, $none, 20);
    },
    'given to a child' => function ($stream) {
        $process = proc_open(['cat'], [$stream, ['pipe', 'w'], ['null']], $pipes);
        return [stream_get_contents($pipes[1]), proc_close($process)];
    },
    'imported' => fn ($stream) => function_exists('socket_import_stream')
        && ($socket = socket_import_stream($stream))
        ? [socket_set_block($socket), socket_read($socket, 100), socket_close($socket), is_resource($stream)]
        : false,
    'pclose' => fn ($stream) => [stream_get_contents($stream), pclose($stream)],
];

$observe = function (Closure $use, $stream): string {
    $warnings = [];
    set_error_handler(function ($level, $message) use (&$warnings) {
        $warnings[] = $message;
    });
    try {
        $result = $use($stream);
    } catch (Throwable $thrown) {
        $result = $thrown->getMessage();
    }
    restore_error_handler();
    return json_encode([$result, array_unique($warnings)]);
};
foreach ($kinds as $kind => $open) {
    foreach ($uses as $name => $use) {
        $expected = $observe($use, ($plain = $open())[0]);
        watch($context = context(), ($watched = $open())[0]);
        $context->wait(0);
        $found = $observe($use, $watched[0]);
        $found === $expected or print "$kind, $name:\n  unwatched $expected\n  watched   $found\n";
    }
    echo "$kind: compared\n";
}
?>
--EXPECT--
Unix socket: compared
TCP: compared
filtered: compared
user wrapper: compared
pipe: compared
terminal: compared
popen: compared
file: compared
/dev/null: compared
