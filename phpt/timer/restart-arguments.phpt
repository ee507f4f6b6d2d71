--TEST--
TimerHandle: a refused restart() changes nothing
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = context();
$watcher = $context->add($timer = new TimerHandle(1, true), POLL_EVENT_READ);
$context->wait(PATIENCE);
$seconds = Time\Duration::fromSeconds(...);
foreach ([-1, 0, $seconds(0), $seconds(1)->negate(), 'soon', [], new stdClass()] as $timeout) {
    attempt(fn () => $timer->restart($timeout));
}
attempt(fn () => $timer->restart(1, 2));
say('its report stays', $watcher->hasTriggered(POLL_EVENT_READ));
say('its timeout stays', $timer->__debugInfo());
show('it runs', $context->wait(PATIENCE));
?>
--EXPECT--
ValueError: TimerHandle::restart(): Argument #1 ($timeout) must be greater than or equal to 0
ValueError: TimerHandle::restart(): Argument #1 ($timeout) must be greater than 0 for a periodic timer
ValueError: TimerHandle::restart(): Argument #1 ($timeout) must be greater than 0 for a periodic timer
ValueError: TimerHandle::restart(): Argument #1 ($timeout) must be greater than or equal to 0
TypeError: TimerHandle::restart(): Argument #1 ($timeout) must be of type Time\Duration|int|null, string given
TypeError: TimerHandle::restart(): Argument #1 ($timeout) must be of type Time\Duration|int|null, array given
TypeError: TimerHandle::restart(): Argument #1 ($timeout) must be of type Time\Duration|int|null, stdClass given
ArgumentCountError: TimerHandle::restart() expects at most 1 argument, 2 given
its report stays: true
its timeout stays: {"seconds":0.001,"periodic":true}
it runs: [READ]
