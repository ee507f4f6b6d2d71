--TEST--
A backend is chosen by Auto or by name, and a missing one lists those that exist
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';
need_linux('list of backends');
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

say('by default', (new PollContext())->getBackend());
foreach (PollBackend::cases() as $backend) {
    attempt(fn () => print "$backend->name gives " . (new PollContext($backend))->getBackend()->name . ', ');
}
say('by value', PollBackend::from('eventport')->name);
say('unknown', PollBackend::tryFrom('select'));
?>
--EXPECTF--
by default: "epoll"
Auto gives Epoll, nothing thrown
Poll gives Poll, nothing thrown
Epoll gives Epoll, nothing thrown
PollException(11): Cannot create the context: the kqueue backend is not available on this system, which has %r(poll, epoll|epoll, poll)%r
PollException(11): Cannot create the context: the eventport backend is not available on this system, which has %s
PollException(11): Cannot create the context: the wsapoll backend is not available on this system, which has %s
by value: "EventPorts"
unknown: null
