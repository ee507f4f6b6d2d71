--TEST--
TimerHandle: timers come last in each result, so data that comes with its deadline withdraws it
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$names = fn (array $watchers) => implode(' ', array_map(fn ($watcher) => $watcher->getData(), $watchers));

/** Three due timers among readiness from the kernel, a buffer and a file. */
function crowded(): array
{
    $context = context();
    [$socket, $buffered] = $pairs = [ready_pair(), pair()];
    fwrite($buffered[1], "one\ntwo\n");
    fgets($buffered[0]);
    foreach ([$socket[0], $buffered[0], fopen(__FILE__, 'r')] as $index => $stream) {
        $context->add($timers[] = new TimerHandle(0), POLL_EVENT_READ, "timer$index");
        watch($context, $stream, POLL_EVENT_READ, 'data');
    }
    return [$context, $timers, $pairs];
}

say('no limit', $names(($parts = crowded())[0]->wait(0)));
foreach ([1, 2, 3, 4, 5] as $limit) {
    [$context] = $parts = crowded();
    $batches = array_map(fn () => $names($context->wait(0, $limit)), range(1, 6));
    preg_match_all('/timer\d/', implode(' ', $batches), $timers);
    say("limit $limit", [preg_grep('/timer.*data/', $batches), implode(' ', $timers[0])]);
}

// What a limit has held back is withdrawn too.
[$context, $timers] = $parts = crowded();
$context->wait(0, 1);
$restarted = array_filter($timers, fn ($timer) => $timer->restart(3_600_000));
say('held back', [count($restarted) >= 2, $names($context->wait(0))]);

$context = context();
$idle = $context->add($timer = new TimerHandle(1, true), POLL_EVENT_READ, 'timer');
$elsewhere = ($other = context())->add($timer, POLL_EVENT_READ);
watch($context, ($pair = ready_pair())[0], POLL_EVENT_READ, 'data');
$other->wait(PATIENCE);
say('one batch', $names($context->wait(0)));
say('before', [$idle->hasTriggered(POLL_EVENT_READ), $elsewhere->hasTriggered(POLL_EVENT_READ)]);
$timer->restart(3_600_000);
say('after', [$idle->hasTriggered(POLL_EVENT_READ), $elsewhere->getTriggeredEvents(), $idle->isActive()]);
say('the next batch', $names($context->wait(0)));
?>
--EXPECT--
no limit: "data data data timer0 timer1 timer2"
limit 1: [[],"timer0 timer1 timer2"]
limit 2: [[],"timer0 timer1 timer2"]
limit 3: [[],"timer0 timer1 timer2"]
limit 4: [[],"timer0 timer1 timer2"]
limit 5: [[],"timer0 timer1 timer2"]
held back: [true,"data data data"]
one batch: "data timer"
before: [true,true]
after: [false,0,true]
the next batch: "data"
