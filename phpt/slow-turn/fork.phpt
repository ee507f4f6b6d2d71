--TEST--
A forked worker has a watchdog of its own, from its first wait on
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

function query(): void
{
    usleep(SLOW); // query
}

$context = context();
$work = function () use ($context) {
    $context->wait(0);
    query();
};
// The child has the same stack as its parent's entry, and inherits a count that is not yet logged.
foreach (['parent', 'parent', 'child'] as $who) {
    if ($who === 'child' && ($child = pcntl_fork())) {
        break;
    }
    $who === 'child' && usleep(SLOW);
    $work();
    $who === 'child' && exit;
}
$context->endTurn();
say('exit code', reap($child));
show_places('places', $log = take_log());
foreach (['parent' => getmypid(), 'child' => $child] as $who => $process) {
    say($who, [substr_count($log, "process $process has blocked"), substr_count($log, "process $process had 1 more")]);
}
?>
--EXPECT--
exit code: 0
places: ["query","query"]
parent: [1,1]
child: [1,0]
