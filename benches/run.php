<?php

/** The runner. scripts/bench builds what it needs, and starts it with POLL_SO, POLL_SCRATCH and LOAD set. */

declare(strict_types=1);

use Poll\Bench\Quit;
use Poll\Bench\Runner\AppRows;
use Poll\Bench\Runner\Options;
use Poll\Bench\Runner\Roster;
use Poll\Bench\Runner\Rows;
use Poll\Bench\Runner\Scoreboard;

require __DIR__ . '/autoload.php';

$options = new Options(array_slice($argv, 1));
$contenders = Roster::contenders($options);
$board = new Scoreboard($contenders);
$apps = new AppRows($contenders, $board, $options);
$rows = new Rows($contenders, $board, $options, $apps);

$names = $rows->wanted();
$runs = array_map($rows->find(...), $names);
[$began, $load] = [time(), sys_getloadavg()[0]];
foreach ($runs as $index => $run) {
    fprintf(STDERR, "%4d s  %s\n", time() - $began, $names[$index]);
    $run();
}

preg_match_all('/^model name\s*: (.*)/m', file_get_contents('/proc/cpuinfo'), $processors);
echo $board->tables->markdown();
printf(
    "PHP %s%s, Linux %s, %d × %s. Load average %.1f at the start; %d s in all.\n",
    PHP_VERSION,
    $options->jit ? ' with OPcache and JIT' : '',
    php_uname('r'),
    count($processors[1]),
    $processors[1][0] ?? php_uname('m'),
    $load,
    time() - $began,
);
if ($options->appsChart !== null) {
    file_put_contents($options->appsChart, $apps->chart()) || Quit::fail("cannot write $options->appsChart");
}
