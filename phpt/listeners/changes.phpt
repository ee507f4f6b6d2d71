--TEST--
A listener with exclusive wake-ups takes every change of interest, and outlasts a compaction
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_backend(PollBackend::Epoll);
need_extensions('pcntl', 'posix', 'sockets');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/listeners.php';

[$listener, $address] = listener();
visits(1, $address, [$other] = workers(1, $listener));
posix_kill($other, SIGSTOP);
pcntl_waitpid($other, $status, WUNTRACED);

$context = context();
$burst = array_map(fn () => $context->add(new TimerHandle(3_600_000), POLL_EVENT_READ), range(1, 10_000));
$watcher = watch($context, $listener);
$serve = function (string $label) use ($context, $listener, $address) {
    $client = stream_socket_client($address);
    $events = array_map(fn ($ready) => event_names($ready->getTriggeredEvents()), $context->wait(PATIENCE));
    say($label, [$events, (bool) accept($listener), $context->wait(0), $context->wait(0), exclusive(getmypid())]);
};
$serve('read');
foreach (['write' => POLL_EVENT_WRITE, 'RDHUP' => POLL_EVENT_RDHUP, 'edge' => POLL_EVENT_ET] as $name => $extra) {
    $watcher->modifyEvents(POLL_EVENT_READ | $extra);
    $serve("and $name");
    $watcher->modifyEvents(POLL_EVENT_READ);
    $serve('read');
}
array_map(fn ($timer) => $timer->remove(), $burst);
$serve('compacted');
$watcher->remove();
$context->wait(0);
watch($context, $listener);
$serve('added again');

fclose($listener);
$pairs = array_map(fn () => ready_pair(), range(1, 4));
array_map(fn ($pair) => watch($context, $pair[0]) && watch($context, $pair[1]), $pairs);
say('its number is reused', [count($context->wait(0)), count($context->wait(0)), exclusive(getmypid())]);
end_all($other);
?>
--EXPECT--
read: [["READ"],true,[],[],1]
and write: [["READ"],true,[],[],0]
read: [["READ"],true,[],[],1]
and RDHUP: [["READ"],true,[],[],0]
read: [["READ"],true,[],[],1]
and edge: [["READ"],true,[],[],0]
read: [["READ"],true,[],[],1]
compacted: [["READ"],true,[],[],1]
added again: [["READ"],true,[],[],1]
its number is reused: [4,4,0]
