--TEST--
TimerHandle: restart() counts anew wherever the timer is active, and is never early
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

const HOUR = 3_600_000;

$timer = new TimerHandle(HOUR);
say('active nowhere', $timer->restart());
say('with a timeout, which it keeps', $timer->restart(0));
[$one, $other] = [context(), context()];
$add = fn ($context, int $events = POLL_EVENT_READ) => $context->add($timer, $events);
$watcher = $add($one);
show('added', $one->wait(0));
say('fired', $timer->restart());
say('its report stays', $watcher->hasTriggered(POLL_EVENT_READ));

array_map($add, [$one, $other]);
say('due in two contexts', $timer->restart(HOUR));
say('put off in both', [$one->wait(1), $other->wait(1)]);
say('never early', elapsed(function () use ($timer, $one) {
    say('brought forward', $timer->restart(timeout: Time\Duration::fromMilliseconds(30)));
    show('one', $one->wait(PATIENCE));
}) >= 30);
say('null keeps the timeout', $timer->restart(null));
$first = $other->wait(0);
usleep(40_000);
show('counted from the next wait at the latest', [...$first, ...$other->wait(0)]);

$watcher = $add($one, 0);
say('paused', $timer->restart(0));
show('stays paused', $one->wait(1));
$watcher->modifyEvents(POLL_EVENT_READ);
$timer->restart();
$watcher->modifyEvents(0);
show('paused after a restart', $one->wait(1));
$watcher->modifyEvents(POLL_EVENT_READ);
$timer->restart();
$watcher->remove();
$one->add(new TimerHandle(HOUR), POLL_EVENT_READ);
show('removed after a restart', $one->wait(1));
say('removed', $timer->restart());
$add($other);
unset($other);
say('its context is gone', $timer->restart());

$one->add($periodic = new TimerHandle(HOUR, true), POLL_EVENT_READ);
say('the new period', elapsed(fn () => [$periodic->restart(20), $one->wait(PATIENCE), $one->wait(PATIENCE)]) >= 40);
$periodic->restart(PHP_INT_MAX);
expect_quiet('the longest', $one);
?>
--EXPECT--
active nowhere: false
with a timeout, which it keeps: false
added: [READ]
fired: false
its report stays: true
due in two contexts: true
put off in both: [[],[]]
brought forward: true
one: [READ]
never early: true
null keeps the timeout: true
counted from the next wait at the latest: [READ]
paused: true
stays paused: []
paused after a restart: []
removed after a restart: []
removed: false
its context is gone: false
the new period: true
the longest: quiet
