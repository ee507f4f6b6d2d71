--TEST--
PollLoopQueue: timers stay due and notices stay listed until they are seen to, and streams come in their places
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$list = fn (string $label, array $numbers) => print "$label: " . implode(' ', $numbers) . "\n";
[$queue, $context] = [new PollLoopQueue(), PollContext::forLoop(backend())];
foreach ([1 => 0, 2 => NAN, 3 => -0.5, 4 => INF, PHP_INT_MIN => 0] as $id => $seconds) {
    $queue->startTimer($id, $seconds);
}
$queue->cancelTimer(PHP_INT_MIN);
$list('a wait with due timers', $queue->wait($context));
$list('due', $queue->getDueTimers());
$list('still due', $queue->getDueTimers());
say('repeated', [$queue->repeatTimer(1, 3600), $queue->repeatTimer(1, 3600), $queue->isTimerDue(2)]);
say('time left', [$queue->getSecondsLeft(1) > 3000, $queue->getSecondsLeft(5)]);
array_map($queue->cancelTimer(...), [2, 3]);
$queue->startTimer(6, 0.02);
while (!$queue->getDueTimers()) {
    $queue->wait($context);
}
$list('woken by', $queue->getDueTimers());
$queue->cancelTimer(6);

foreach ([1 => 30, 2 => 10, 3 => 20] as $key => $place) {
    $pairs[$key] = ready_pair();
    $watchers[$key] = watch($context, $pairs[$key][0], POLL_EVENT_READ | POLL_EVENT_WRITE, $key);
    $queue->setPlace($key, $place);
    $queue->setPlace(-$key, 100 - $place);
}
$list('streams', $queue->wait($context));
fclose($pairs[1][0]);
$watchers[2]->remove();
$watchers[3]->modifyEvents(0);
$watchers[4] = $context->add(new TimerHandle(0), POLL_EVENT_READ, -7);
$list('a close and a handle', $queue->wait($context));
say('lost', array_map(fn ($watcher) => $watcher->isLost(), array_values($watchers)));
$list('again', $queue->wait($context));
$list('notices', $notices = $queue->getNotices());
array_map($queue->dismiss(...), $notices);
$list('dismissed', $queue->wait($context, 0));

$object = new stdClass();
say('shared', [PollLoopSupport::isShared($object, 1), PollLoopSupport::isShared($object, 0)]);
$weak = WeakReference::create($object);
say('weakly', PollLoopSupport::isShared($object, 1));
?>
--EXPECTF--
a wait with due timers:%w
due: 3 1 2
still due: 3 1 2
repeated: [true,false,true]
time left: [true,null]
woken by: 6
streams: 2 3 1 -1 -3 -2
a close and a handle: 0
lost: [true,false,false,false]
again: 0
notices: 0 1 -7
dismissed:%w
shared: [false,true]
weakly: true
