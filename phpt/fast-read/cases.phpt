--TEST--
Fast reads: only a bare TCP socket whose watchers are all level-triggered is read once, and PHP reads the rest
--FILE--
<?php

require __DIR__ . '/helpers.php';

$second = new PollContext();
// Each is given a watched stream, and may return another to read. PHP's reading goes on until it meets the end.
$cases = [
    'level' => fn () => null,
    'level twice' => fn ($stream) => watch($second, $stream),
    'level again' => function ($stream, $watcher) {
        $watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_ONESHOT);
        $watcher->modifyEvents(POLL_EVENT_READ);
    },
    'removed' => fn ($stream, $watcher) => $watcher->remove(),
    'its context is gone' => fn () => $GLOBALS['context'] = null,
    'one-shot' => fn ($stream, $watcher) => $watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_ONESHOT),
    'one-shot elsewhere' => fn ($stream) => watch($second, $stream, POLL_EVENT_READ | POLL_EVENT_ONESHOT),
    'edge elsewhere' => fn ($stream) => watch($second, $stream, POLL_EVENT_READ | POLL_EVENT_ET),
    'blocking' => fn ($stream) => stream_set_blocking($stream, true),
    'buffered' => fn ($stream) => stream_set_read_buffer($stream, 8192),
    'filtered' => fn ($stream) => [stream_filter_append($stream, 'string.tolower', STREAM_FILTER_READ)],
    'with a notifier' => fn ($stream) => stream_context_set_params($stream, ['notification' => fn () => null]),
    'behind a wrapper' => fn ($stream) => wrap($stream),
    'switched off' => fn () => ini_set('poll.fast_reads', '0'),
    'switched on again' => fn () => ini_restore('poll.fast_reads'),
    'Unix socket' => fn () => null,
];
foreach ($cases as $name => $prepare) {
    [$stream, $descriptor, $peer] = connection($name === 'Unix socket' ? pair() : null);
    $watcher = watch($context = context(), $stream);
    $context->wait(0);
    $context->wait(0);
    $other = $prepare($stream, $watcher);
    send_last($descriptor, $peer);
    $bytes = stream_get_contents(is_resource($other) ? $other : $stream, 100);
    echo "$name: ", $bytes !== "message\n" ? $bytes : (has_met_end($stream) ? 'PHP' : 'once'), "\n";
}

[$stream, $descriptor, $peer] = connection();
watch($context, $stream);
send_last($descriptor, $peer);
say('with bytes in its buffer', [fgets($stream, 3), stream_get_contents($stream, 100), has_met_end($stream)]);

foreach (['0', 'off', '1'] as $value) {
    $code = '[$stream, $descriptor, $peer] = connection(); watch($context = context(), $stream);
        send_last($descriptor, $peer); stream_get_contents($stream, 100); echo has_met_end($stream) ? "PHP" : "once";';
    $command = [PHP_BINARY, '-d', "poll.fast_reads=$value", '-r', "require \$argv[1]; $code", __DIR__ . '/helpers.php'];
    $process = proc_open($command, [1 => ['pipe', 'w']], $pipes);
    echo "poll.fast_reads=$value: ", stream_get_contents($pipes[1]), "\n";
}
?>
--EXPECT--
level: once
level twice: once
level again: once
removed: PHP
its context is gone: PHP
one-shot: PHP
one-shot elsewhere: PHP
edge elsewhere: PHP
blocking: PHP
buffered: PHP
filtered: PHP
with a notifier: PHP
behind a wrapper: PHP
switched off: PHP
switched on again: once
Unix socket: PHP
with bytes in its buffer: ["me","ssage\n",true]
poll.fast_reads=0: PHP
poll.fast_reads=off: PHP
poll.fast_reads=1: once
