--TEST--
getFileDescriptor() of a built-in handle gives a descriptor that works, or ERROR_NOSUPPORT
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('pidfd');
need_extensions('curl', 'sockets');
// It has no pidfd.
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';
require __DIR__ . '/../inc/fixtures.php';
require __DIR__ . '/../inc/sockets.php';

[$process, $pipe] = held_process();
$sockets = socket_pair();
// A file watch hears of deletions beside its directory, which other tests make in the temporary one.
mkdir($directory = scratch_directory() . '/watched');
mkdir($tree = scratch_directory() . '/watched');
$kinds = [
    [$notify = new NotifyHandle(), $notify->notify(...)],
    [ProcessHandle::fromProcess($process), fn () => fclose($pipe)],
    [new FileWatchHandle($directory), fn () => touch("$directory/a")],
    [new FileWatchHandle($tree, recursive: true), fn () => touch("$tree/a")],
    [new SocketPollHandle($sockets[0]), fn () => socket_write($sockets[1], 'x')],
];
foreach ($kinds as [$handle, $makeReady]) {
    $context = context();
    $context->add(passing_on($handle), POLL_EVENT_READ);
    $before = count($context->wait(0));
    $makeReady();
    say($handle::class, [$before, await($context)[0]->hasTriggered(POLL_EVENT_READ)]);
}

$context = context();
$others = [new TimerHandle(1), new SignalHandle([SignalHandle::SIGTERM]), new CurlPollHandle(curl_multi_init())];
foreach ($others as $handle) {
    attempt(fn () => $context->add(passing_on($handle), POLL_EVENT_READ));
    $context->add($handle, POLL_EVENT_READ);
    attempt(fn () => context()->add(passing_on($handle), POLL_EVENT_READ));
}

socket_close($sockets[0]);
attempt(fn () => $context->add(passing_on($kinds[4][0]), POLL_EVENT_READ));
?>
--EXPECTF--
NotifyHandle: [0,true]
ProcessHandle: [0,true]
FileWatchHandle: [0,true]
FileWatchHandle: [0,true]
SocketPollHandle: [0,true]
PollException(11): Cannot watch the handle: TimerHandle has no descriptor to pass on; add it itself
PollException(11): Cannot watch the handle: TimerHandle has no descriptor to pass on; add it itself
PollException(11): Cannot watch the handle: SignalHandle has no descriptor to pass on; add it itself
PollException(11): Cannot watch the handle: SignalHandle has no descriptor to pass on; add it itself
PollException(11): Cannot watch the handle: CurlPollHandle has no descriptor to pass on; add it itself
PollException(11): Cannot watch the handle: CurlPollHandle has no descriptor to pass on; add it itself
PollException(3): Cannot watch the handle: %s closed
