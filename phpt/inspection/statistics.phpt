--TEST--
Statistics count from the first call, and divide the time between waits and what comes between them
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = context();
$watchers = array_map(fn ($pair) => watch($context, $pair[0]), $pairs = [ready_pair(), ready_pair()]);
$context->wait(0);
usleep(50_000);
$start = hrtime(true);
var_dump($context->getStatistics());

usleep(20_000);
$context->wait(0);
usleep(40_000);
$context->wait(0, 1);
array_map(fn ($watcher) => $watcher->remove(), $watchers);
$context->wait(30);
['idleSeconds' => $idle, 'busySeconds' => $busy, 'longestBusySeconds' => $longest] = $all = $context->getStatistics();
say('waits and events', [$all['waits'], $all['events']]);
say('idle', $idle >= 0.03);
say('busy', $busy >= 0.06);
say('the longest is one stretch', $longest >= 0.04 && $longest <= $busy - 0.02);
say('together no more than has passed', $idle + $busy <= (hrtime(true) - $start) / 1e9);
say('asking resets nothing', $context->getStatistics()['waits']);

$fresh = context();
$fresh->getStatistics();
usleep(1000);
$fresh->wait(0);
say('the time before the first wait is not between two', $fresh->getStatistics()['busySeconds']);

usleep(10_000);
$fresh->endTurn();
say('endTurn() counts the last turn', ($busy = $fresh->getStatistics()['busySeconds']) >= 0.01);
usleep(1000);
$fresh->endTurn();
$fresh->wait(0);
say('and nothing after it', $fresh->getStatistics()['busySeconds'] === $busy);
?>
--EXPECT--
array(5) {
  ["waits"]=>
  int(0)
  ["events"]=>
  int(0)
  ["idleSeconds"]=>
  float(0)
  ["busySeconds"]=>
  float(0)
  ["longestBusySeconds"]=>
  float(0)
}
waits and events: [3,3]
idle: true
busy: true
the longest is one stretch: true
together no more than has passed: true
asking resets nothing: 3
the time before the first wait is not between two: 0
endTurn() counts the last turn: true
and nothing after it: true
