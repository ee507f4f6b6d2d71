--TEST--
One context refuses a descriptor twice, and two contexts watch it independently
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';

[$one, $other] = [context(), context()];
[$stream] = $pair = ready_pair();
$watcher = watch($one, $stream, POLL_EVENT_READ, 'first');

attempt(fn () => $one->add($watcher->getHandle(), POLL_EVENT_READ));
attempt(fn () => watch($one, $stream, POLL_EVENT_WRITE));
attempt(fn () => watch($one, wrap($stream)));
attempt(fn () => $one->add(user_handle(fn () => descriptor_of($stream)), POLL_EVENT_READ));
$other->add($watcher->getHandle(), POLL_EVENT_READ | POLL_EVENT_WRITE, 'second');
show('one', $one->wait(0));
show('other', $other->wait(0));

$watcher->modifyEvents(0);
attempt(fn () => watch($one, $stream));
$watcher->remove();
show('one', $one->wait(0));
show('other', $other->wait(0));
?>
--EXPECTF--
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
one: [first=READ]
other: [second=READ|WRITE]
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
one: []
other: [second=READ|WRITE]
