<?php

// Usage: scaling.php [PATTERN], under callgrind as scripts/reliability runs it.
// Counts the instructions and system calls of each operation among 1,000 watchers and among 10,000. Fails if one
// costs much more among more.

// phpcs:disable PSR1.Files.SideEffects
require __DIR__ . '/../../phpt/inc/handles.php';
require __DIR__ . '/../../phpt/inc/fixtures.php';

const SIZES = [1000, 10000];
const MOST_GROWTH = 1.5;

/** Has callgrind write down what was counted since the last call, and returns instructions and system calls. */
function take_counts(): array
{
    posix_getppid();
    [$dump] = glob(getenv('POLL_SCRATCH') . '/cost.' . getmypid() . '.*');
    preg_match('/^summary: (\d+) ?(\d*)/m', file_get_contents($dump, length: 4096), $counts);
    unlink($dump);
    return [(int) $counts[1], (int) $counts[2]];
}

/** Dumps an object, and drops the text as it comes. Once a string is past 2 MB, PHP maps memory for each page of it. */
function dump(object $object): void
{
    ob_start(fn () => '', 4096);
    var_dump($object);
    ob_end_clean();
}

/** Runs a case in a child, so that none inherits another's heap. Returns each step's costs for one operation. */
function costs_of(Closure $case, int $size): array
{
    $file = getenv('POLL_SCRATCH') . '/steps';
    $step = function (string $name, Closure $work) use ($size, $file) {
        take_counts();
        $result = $work();
        $costs = array_map(fn ($count) => $count / $size, take_counts());
        file_put_contents($file, json_encode([$name => $costs]) . "\n", FILE_APPEND);
        return $result;
    };
    reap(in_child(fn () => $case($size, $step))) === 0 or exit(1);
    $steps = array_merge(...array_map(fn ($line) => json_decode($line, true), file($file)));
    unlink($file);
    return $steps;
}

ini_set('memory_limit', '1G');
// PHP's cycle collector visits all that is alive, whoever made it.
gc_disable();
$cases = [...require __DIR__ . '/Scaling/engine.php', ...require __DIR__ . '/Scaling/loops.php'];
$grown = [];
printf("%-58s %21s %15s\n", 'For each of 1,000 and of 10,000', 'instructions', 'system calls');
foreach (preg_grep('~' . ($argv[1] ?? '') . '~', array_keys($cases)) as $name) {
    [$few, $many] = array_map(fn ($size) => costs_of($cases[$name], $size), SIZES);
    foreach ($few as $step => [$instructions, $calls]) {
        [$laterInstructions, $laterCalls] = $many[$step];
        printf("%-58s %10d %10d %7.2f %7.2f\n", "$name: $step", $instructions, $laterInstructions, $calls, $laterCalls);
        if ($laterInstructions > $instructions * MOST_GROWTH || $laterCalls > $calls * MOST_GROWTH) {
            $grown[] = "$name: $step";
        }
    }
}
echo $grown ? 'scaling: FAILED, more than linear: ' . implode('; ', $grown) . "\n" : "scaling: linear\n";
exit((int) (bool) $grown);
