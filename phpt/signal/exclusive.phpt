--TEST--
SignalHandle: an exclusive one keeps its signals from the earlier handler, and no proc_open() child swallows one
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

pcntl_async_signals(true);
pcntl_signal(SIGTERM, function () {
    echo "the earlier handler\n";
});
$context = context();
$watcher = $context->add($exclusive = new SignalHandle([SIGTERM], exclusive: true), POLL_EVENT_READ);
$sharing = $context->add($shared = new SignalHandle([SIGTERM]), POLL_EVENT_READ);
$deliver = function (string $label) use ($exclusive, $shared) {
    send(SIGTERM);
    say($label, [count($exclusive->getDelivered()), count($shared->getDelivered())]);
};
$spawn = function () {
    for ($ends = []; count($ends) < 30; $ends[] = await_end($process)->getTermSignal()) {
        proc_terminate($process = proc_open(['sleep', '10'], [], $pipes));
    }
    say('children die of SIGTERM', array_unique($ends) === [SIGTERM]);
};

$deliver('both watched');
$spawn();
reap(in_child(function () use ($context, $deliver) {
    echo "a child that has not used the extension: ";
    send(SIGTERM);
    $context->wait(0);
    $deliver('a child that has');
}));
$watcher->remove();
$deliver('only the other watched');
$spawn();
$sharing->remove();
$deliver('neither watched');

pcntl_signal(SIGTERM, SIG_IGN);
$context->add($exclusive, POLL_EVENT_READ);
$deliver('ignored before');
?>
--EXPECT--
both watched: [1,1]
children die of SIGTERM: true
a child that has not used the extension: the earlier handler
a child that has: [1,1]
the earlier handler
only the other watched: [0,1]
children die of SIGTERM: true
the earlier handler
neither watched: [0,0]
ignored before: [1,0]
