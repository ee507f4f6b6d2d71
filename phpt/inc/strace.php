<?php

// Counts system calls. The traced script marks a span with measure(), and the test counts with count_calls().

/** Runs so many rounds to settle, and as many again between two look-ups of a path, which mark them in the trace. */
function measure(string $label, Closure $round, int $rounds = 100): void
{
    array_map($round, range(1, $rounds));
    file_exists("/begin $label");
    $events = array_sum(array_map($round, range(1, $rounds)));
    file_exists('/end');
    echo "$label: $events events\n";
}

/** Runs a script, and returns for each span how many of its calls have a name that matches the pattern. */
function count_calls(string $script, string $pattern = '\w+'): array
{
    $trace = tempnam(sys_get_temp_dir(), 'poll');
    proc_close(proc_open(['strace', '-o', $trace, PHP_BINARY, $script], [], $pipes));
    $counts = [];
    foreach (array_slice(explode('"/begin ', file_get_contents($trace)), 1) as $span) {
        $lines = array_slice(explode("\n", strstr($span, '"/end"', true)), 1, -1);
        // Some machines read the clock by a system call, and the allocator may ask for memory at any time.
        $calls = preg_grep("~^(?!clock_gettime|brk|mmap|munmap)($pattern)\(~", $lines);
        $counts[strstr($span, '"', true)] = count($calls);
    }
    unlink($trace);
    return $counts;
}
