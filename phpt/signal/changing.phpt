--TEST--
SignalHandle: its set can change while it is watched, with no descriptor free, and loses nothing that has come
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

$context = context();
$handle = new SignalHandle([SIGHUP]);
$handle->addSignal(SIGUSR1);
$handle->removeSignal(SIGHUP);
$watcher = $context->add($handle, POLL_EVENT_READ, 'signals');
$context->wait(0);
posix_setrlimit(POSIX_RLIMIT_NOFILE, 64, 64);
while ($files[] = @fopen(__FILE__, 'r')) {
    continue;
}

send(SIGUSR1);
array_map($handle->addSignal(...), [SIGTERM, SIGTERM, SIGUSR2]);
array_map('send', [SIGUSR2, SIGTERM]);
array_map($handle->removeSignal(...), [SIGTERM, SIGTERM, -1, PHP_INT_MAX]);
$files = [];
show('ready', $context->wait(0));
say('in order', $handle->getDelivered() === [SIGUSR1, SIGUSR2, SIGTERM]);
say('the set', $handle->getSignals() === [SIGUSR1, SIGUSR2]);
say('a removed signal ends a child', reap(in_child(fn () => [$context->wait(0), send(SIGTERM)])) !== 0);

pcntl_async_signals(true);
pcntl_signal(SIGUSR1, fn () => print "the later handler\n");
$handle->addSignal(SIGUSR1);
send(SIGUSR1);
say('taken back', $handle->getDelivered() === [SIGUSR1]);

foreach ([SIGKILL, 0, SIGPROF] as $refused) {
    attempt(fn () => $handle->addSignal($refused));
}
array_map($handle->removeSignal(...), [SIGUSR1, SIGUSR2]);
send(SIGUSR1);
show('empty', $context->wait(0));
$watcher->remove();
?>
--EXPECTF--
ready: [signals=READ]
in order: true
the set: true
a removed signal ends a child: true
the later handler
taken back: true
ValueError: SignalHandle::addSignal(): Argument #1 ($signal) must not be 9, which cannot be caught
ValueError: SignalHandle::addSignal(): Argument #1 ($signal) must not be 0, which is not a signal
ValueError: SignalHandle::addSignal(): Argument #1 ($signal) must not be %d, which PHP uses for max_execution_time
the later handler
empty: []
