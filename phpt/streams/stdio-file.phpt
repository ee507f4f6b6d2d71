--TEST--
A watched stream that PHP makes a FILE* of keeps its bytes in order, and its close is noticed
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('curl');
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

file_put_contents($source = ($directory = scratch_directory()) . '/body', "body\n");
// Each gives the end to write, and a way to read all once that is closed.
$kinds = [
    'pipe' => function () {
        $process = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
        return [$pipes[0], fn () => [stream_get_contents($pipes[1]), $process][0]];
    },
    'popen' => fn () => [popen("cat >$directory/out", 'w'), fn () => file_get_contents("$directory/out")],
    'file' => fn () => [fopen("$directory/out", 'w'), fn () => file_get_contents("$directory/out")],
    'socket' => fn () => [($pair = tcp_pair())[0], fn () => stream_get_contents($pair[1])],
];
$download = function (Closure $open, bool $isWatched) use ($source) {
    [$stream, $readAll] = $open();
    $watcher = $isWatched ? watch($context = context(), $stream, POLL_EVENT_WRITE) : null;
    fwrite($stream, "head\n");
    @curl_setopt($transfer = curl_init("file://$source"), CURLOPT_FILE, $stream);
    // curl_exec() would flush.
    curl_multi_add_handle($multi = curl_multi_init(), $transfer);
    do {
        curl_multi_exec($multi, $running);
    } while ($running);
    fflush($stream);
    fwrite($stream, "trailer\n");
    $isWatched && show('still watched', $context->wait(PATIENCE));
    unset($multi, $transfer);
    fclose($stream);
    $isWatched && say('active after the close', $watcher->isActive());
    return $readAll();
};
foreach ($kinds as $kind => $open) {
    $unwatched = $download($open, false);
    $watched = $download($open, true);
    say($kind, $watched === $unwatched ? strlen($watched) : [$watched, $unwatched]);
}
?>
--EXPECT--
still watched: [WRITE]
active after the close: false
pipe: 18
still watched: [WRITE]
active after the close: false
popen: 18
still watched: [WRITE]
active after the close: false
file: 18
still watched: [WRITE]
active after the close: false
socket: 18
