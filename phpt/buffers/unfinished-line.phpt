--TEST--
An unfinished line rests after stream_get_line() until more comes or a moment has passed, and is gone after fgets()
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('openssl');
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';
require __DIR__ . '/../inc/tls.php';

$process = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
stream_set_blocking($pipes[1], false);
shake_hands(...$tls = tls_ready_pair());
$wrapped = pair();
$pairs = ['socket' => pair(), 'pipe' => [$pipes[1], $pipes[0]], 'TLS' => $tls, 'wrapper' => [wrap($wrapped[0]), $wrapped[1]]];

foreach ($pairs as $name => [$stream, $peer]) {
    $watcher = watch($context = context(), $stream);
    $line = fn () => stream_get_line($stream, 100, "\n");
    fwrite($peer, 'half');
    $context->wait(PATIENCE);
    // A busy machine only makes this longer. Adding the stream again does not end a rest.
    $took = elapsed(function () use ($context, $stream, $line, &$watcher) {
        foreach (range(1, 3) as $_) {
            $line() === false or exit("a line came from nowhere\n");
            $watcher->remove();
            $watcher = watch($context, $stream);
            $context->wait(PATIENCE) or exit("the bytes are no longer reported\n");
        }
    });
    $seen = ['rests' => $took > 100, 'until it is read' => count($context->wait(0)), $line()];
    fwrite($peer, " a line\nand one\nand a bit");
    $context->wait(PATIENCE);
    while (!$first = $line()) {
        $context->wait(PATIENCE);
    }
    say($name, [...$seen, $first, count($context->wait(0)), $line(), count($context->wait(0)), $line()]);
}

[$stream, $peer] = $pairs['socket'];
watch($context = context(), $stream);
$read = [$stream];
say('selected', [stream_get_line($stream, 100, "\n"), stream_select($read, $none, $none, 0)]);
say('another read ends the rest', [fread($stream, 4), count($context->wait(0))]);
say('fgets()', fgets($stream));
expect_quiet('drained', $context);
?>
--EXPECT--
socket: {"rests":true,"until it is read":1,"0":false,"1":"half a line","2":1,"3":"and one","4":1,"5":false}
pipe: {"rests":true,"until it is read":1,"0":false,"1":"half a line","2":1,"3":"and one","4":1,"5":false}
TLS: {"rests":true,"until it is read":1,"0":false,"1":"half a line","2":1,"3":"and one","4":1,"5":false}
wrapper: {"rests":true,"until it is read":1,"0":false,"1":"half a line","2":1,"3":"and one","4":1,"5":false}
selected: [false,1]
another read ends the rest: ["and ",1]
fgets(): "a bit"
drained: quiet
