<?php

// Usage: tree-cost.php
// Prints the CPU time that it takes to watch a tree, beside that of `find`, and what the watch holds.

// phpcs:disable PSR1.Files.SideEffects
require __DIR__ . '/../../phpt/file-watch/helpers.php';

const RUNS = 15;

/** The median, in milliseconds, of this process and its children together. A result is released off the clock. */
function cpu_time(Closure $work): float
{
    $spent = fn (array $usage) => ($usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']) * 1e3
        + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) / 1e3;
    $now = fn () => $spent(getrusage()) + $spent(getrusage(1));
    for ($times = []; count($times) < RUNS;) {
        $start = $now();
        $result = $work();
        $times[] = $now() - $start;
        unset($result);
        // Another thread closes the inotify instance.
        usleep(200_000);
    }
    sort($times);
    return $times[intdiv(RUNS, 2)];
}

echo "directories  set-up ms  find ms  ratio  descriptors  watches\n";
foreach ([1000, 10000] as $size) {
    // Each directory has ten below it, and three files.
    $paths = [$root = scratch_directory()];
    for ($index = 1; $index < $size; ++$index) {
        mkdir($paths[] = $paths[intdiv($index - 1, 10)] . "/directory-$index");
        array_map(fn ($name) => touch("$paths[$index]/$name.php"), ['a', 'b', 'c']);
    }
    $open = fn () => new FileWatchHandle($root, recursive: true);
    $ours = cpu_time($open);
    $find = cpu_time(fn () => proc_close(proc_open(['find', $root], [1 => ['null']], $pipes)) === 0 or exit(1));
    [$before, $tree] = [open_descriptors(), $open()];
    $held = [open_descriptors() - $before, inotify_watches()];
    printf("%11d %10.1f %8.1f %6.2f %12d %8d\n", $size, $ours, $find, $ours / $find, ...$held);
    unset($tree);
}
