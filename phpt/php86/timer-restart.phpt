--TEST--
In an Io\Poll context a timer that has fired is still active, so restart() arms it again
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_php_before_86();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = io_poll_context();
$watcher = $context->add($timer = new TimerHandle(0), [Io\Poll\Event::Read]);
$now = Time\Duration::fromSeconds(0);
foreach ([1, 2] as $round) {
    say('fires once', [count($context->wait($now)), count($context->wait($now))]);
    say('restarted', [$timer->restart(), $watcher->hasTriggered(Io\Poll\Event::Read)]);
}
$timer->restart(20);
say('with no timeout of its own, a wait waits for it', $context->wait() === [$watcher]);
?>
--EXPECT--
fires once: [1,0]
restarted: [true,false]
fires once: [1,0]
restarted: [true,false]
with no timeout of its own, a wait waits for it: true
