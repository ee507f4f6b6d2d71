<?php

// Runs under strace. Prints whether timeouts and timers keep their time while events end most waits.

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/strace.php';

$context = context();
$idle = array_map(fn () => pair(), range(1, 10));
array_map(fn ($pair) => watch($context, $pair[0]), $idle);
$busy = watch($context, ($pair = ready_pair())[0]);

array_map(fn () => $context->wait(3_600_000), range(1, 1000));
measure('timeout', fn () => count($context->wait(3_600_000)));
$timer = $context->add(new TimerHandle(1_800_000), POLL_EVENT_READ);
array_map(fn () => $context->wait(), range(1, 1000));
measure('timer', fn () => count($context->wait()));
$timer->remove();

$directory = '/proc/' . getmypid() . '/fd';
$timerfds = fn () => count(preg_grep('/timerfd/', array_map(fn ($path) => @readlink($path), glob("$directory/*"))));
$busy->modifyEvents(0);
for ($deadline = time() + PATIENCE / 1000; $timerfds() && time() < $deadline; $context->wait(50)) {
}
say('timer descriptors of an idle context', $timerfds());

// Its last stream is busy, and so served by poll(2) alone. A child watches it wait without a timeout.
$last = context();
$others = array_map(fn ($pair) => watch($last, $pair[0]), $idle);
watch($last, ($own = ready_pair())[0]);
array_map(fn () => $last->wait(3_600_000), range(1, 1020));
array_map(fn ($watcher) => $watcher->remove(), $others);
array_map(fn () => $last->wait(), range(1, 5));
fread($own[0], 1);
$child = in_child(function () use ($timerfds, $own) {
    for ($deadline = time() + PATIENCE / 1000; $timerfds() && time() < $deadline; usleep(20_000)) {
    }
    fwrite($own[1], 'x');
});
$last->wait();
say('after a crowd', [$timerfds(), reap($child)]);

/** Has events end enough waits for the alarm to be set, and then runs the call with nothing ready. */
$afterEvents = function (int $timeout, Closure $call) use ($context, $busy) {
    $busy->modifyEvents(POLL_EVENT_READ);
    array_map(fn () => $context->wait($timeout), range(1, 1020));
    $busy->modifyEvents(0);
    return $call();
};
$lasts = fn ($timeout) => elapsed(fn () => $context->wait($timeout) && print "an event\n") >= $timeout;
say('an earlier, an equal and a later timeout', array_map(
    fn ($timeout) => $afterEvents(60, fn () => $lasts($timeout)),
    [5, 60, 120],
));
$timer = $context->add(new TimerHandle(300), POLL_EVENT_READ);
say('a timer', $afterEvents(-1, fn () => !$timer->isActive() || $context->wait() === [$timer]));
$inChild = fn () => reap(in_child(fn () => exit((int) $lasts(100))));
say('a child and its parent', $afterEvents(60, fn () => [$inChild(), $lasts(100)]));
