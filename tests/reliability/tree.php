<?php

// Usage: tree.php [OPERATIONS [SEED]]
// Makes, moves and deletes at random in a watched tree, and fails where the reports do not rebuild it.
// Now and then a link on the way is swapped, the root is replaced, or the kernel's queue overflows.

use Poll\Tests\Tree\Trial;

require_once __DIR__ . '/../../phpt/file-watch/helpers.php';

spl_autoload_register(function ($class) {
    require __DIR__ . '/Tree/' . basename(strtr($class, '\\', '/')) . '.php';
});

const OPERATIONS_PER_SEED = 1000;

$firstSeed = (int) ($argv[2] ?? 1);
$seeds = (int) ceil(($argv[1] ?? 100000) / OPERATIONS_PER_SEED);
$scratch = scratch_directory();
$reports = 0;
for ($seed = $firstSeed; $seed < $firstSeed + $seeds; ++$seed) {
    $reports += (new Trial("$scratch/$seed", $seed))->run(OPERATIONS_PER_SEED);
}
printf("tree: %d reports of %d operations agree\n", $reports, $seeds * OPERATIONS_PER_SEED);
