--TEST--
The stubs declare exactly what the extension does, with a docblock for each class and public method
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_php_before_86();
need_linux('signal numbers, which the stubs have');
?>
--FILE--
<?php

require __DIR__ . '/../inc/process.php';

/** Each member with its class, without what Reflection says differently of classes in PHP code. */
function declarations(string ...$options): array
{
    [$process, , $output] = start_php(...[...$options, __DIR__ . '/declarations.php']);
    $dump = preg_replace('/isInternal|isCloneable|isFinal(?= isEnum)|(?<== )\\\\/', '', stream_get_contents($output));
    $lines = [];
    foreach (explode("\n", str_replace('NULL', 'null', $dump)) as $line) {
        $class = str_starts_with($line, ' ') ? $class : $line;
        $lines[] = trim(preg_replace('/ +/', ' ', $line === $class ? $line : "$class: $line"));
    }
    return $lines;
}

[$stubs, $extension] = [declarations('-n', '-d', 'pcre.jit=0'), declarations()];
foreach (array_diff($stubs, $extension) as $line) {
    echo "only in the stubs: $line\n";
}
foreach (array_diff($extension, $stubs) as $line) {
    echo "only in the extension: $line\n";
}
echo implode("\n", preg_grep('/^POLL_EVENT_ET|^PollContext.* wait/', $stubs)), "\n";
?>
--EXPECT--
POLL_EVENT_ET = 64
PollContext: public wait(int $timeout = -1, int $maxEvents = -1): array
