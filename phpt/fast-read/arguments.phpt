--TEST--
Fast reads: named, odd and bad arguments have the result or the error that they have on an unwatched socket
--FILE--
<?php

require __DIR__ . '/helpers.php';

$five = 5;
$calls = [
    fn ($stream) => stream_get_contents(),
    fn ($stream) => stream_get_contents($stream),
    fn ($stream) => stream_get_contents(length: 5, stream: $stream),
    fn ($stream) => stream_get_contents($stream, offset: 2),
    fn ($stream) => stream_get_contents($stream, offset: -1, length: 5),
    fn ($stream) => stream_get_contents(length: 5),
    fn ($stream) => stream_get_contents($stream, 5, other: 1),
    fn ($stream) => stream_get_contents($stream, 5, -1, 1),
    fn ($stream) => stream_get_contents(...[&$stream, &$five]),
    fn ($stream) => call_user_func_array('stream_get_contents', [&$stream, &$five]),
    fn ($stream) => array_map(stream_get_contents(...), [$stream, $stream], [2, 3]),
    fn ($stream) => fclose($stream) && stream_get_contents($stream, 5),
    fn ($stream) => eval('declare(strict_types=1); return stream_get_contents($stream, "5");'),
];
$lengths = [null, 0, 1, 8, 9, -1, -2, PHP_INT_MIN, 16 << 20, (16 << 20) + 1, '5', '5x', 'x', 5.0, 5.5, true, [], STDIN];
foreach ($lengths as $length) {
    $calls[] = fn ($stream) => stream_get_contents($stream, $length);
}
foreach ([-1, -2, PHP_INT_MIN, 0, 2, 99, null, '2', '-1', -1.0, 'x', []] as $offset) {
    $calls[] = fn ($stream) => stream_get_contents($stream, 5, $offset);
}
foreach ([null, 1, 'x', [], new stdClass(), stream_context_create()] as $other) {
    $calls[] = fn () => stream_get_contents($other, 5);
}

$observe = function (Closure $call, bool $isWatched): string {
    [$stream, $descriptor, $peer] = connection();
    $isWatched && watch($context = context(), $stream);
    send_last($descriptor, $peer);
    set_error_handler(function ($level, $message) use (&$warnings) {
        $warnings[] = $message;
    });
    try {
        $result = $call($stream);
    } catch (Error $error) {
        $result = $error::class . $error->getMessage();
    }
    restore_error_handler();
    return json_encode([$result, $warnings, is_resource($stream) ? [ftell($stream), fread($stream, 100)] : null]);
};
foreach ($calls as $index => $call) {
    [$expected, $outcomes[]] = [$observe($call, false), $found = $observe($call, true)];
    $found === $expected or print "call $index:\n  unwatched $expected\n  watched   $found\n";
}
say('outcomes are many', count(array_unique($outcomes)) > 20);
?>
--EXPECT--
outcomes are many: true
