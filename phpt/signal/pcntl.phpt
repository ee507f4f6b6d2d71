--TEST--
SignalHandle: an earlier pcntl_signal() is chained and restored, a later one takes over and stays
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl');
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

function try_signal(string $label, int $signal, SignalHandle $handle): void
{
    send($signal);
    pcntl_signal_dispatch();
    show_signals($label, $handle);
}

$context = context();
// PHP has a handler of its own for the first, and none for the second.
foreach ([SIGUSR1, SIGVTALRM] as $signal) {
    $handle = new SignalHandle([$signal]);
    pcntl_signal($signal, fn () => print('earlier handler, '));
    $watcher = $context->add($handle, POLL_EVENT_READ);
    try_signal('watched', $signal, $handle);
    $watcher->remove();
    try_signal('removed', $signal, $handle);

    $watcher = $context->add($handle, POLL_EVENT_READ);
    pcntl_signal($signal, fn () => print('later handler, '));
    try_signal('taken over', $signal, $handle);
    $watcher->remove();
    try_signal('removed', $signal, $handle);

    pcntl_signal($signal, SIG_IGN);
    $watcher = $context->add($handle, POLL_EVENT_READ);
    try_signal('was ignored', $signal, $handle);
    $watcher->remove();
    try_signal('ignored again', $signal, $handle);

    pcntl_signal($signal, SIG_DFL);
    $watcher = $context->add($handle, POLL_EVENT_READ);
    try_signal('was reset', $signal, $handle);
    $watcher->remove();
}
?>
--EXPECT--
earlier handler, watched: [SIGUSR1]
earlier handler, removed: []
later handler, taken over: []
later handler, removed: []
was ignored: [SIGUSR1]
ignored again: []
was reset: [SIGUSR1]
earlier handler, watched: [SIGVTALRM]
earlier handler, removed: []
later handler, taken over: []
later handler, removed: []
was ignored: [SIGVTALRM]
ignored again: []
was reset: [SIGVTALRM]
