--TEST--
forLoop(): wait() lists the watcher of a closed stream once more, with the error event
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';

$context = PollContext::forLoop(backend());
$pairs = array_map(fn () => pair(), array_flip(['socket', 'paused', 'removed', 'wrapped', 'inner']));
$streams = ['wrapped' => wrap($pairs['wrapped'][0]), 'file' => tmpfile()] + array_map('current', $pairs);
foreach ($streams as $name => $stream) {
    $events = in_array($name, ['paused', 'file']) ? 0 : POLL_EVENT_READ;
    $watchers[$name] = watch($context, $name === 'inner' ? wrap($stream) : $stream, $events, $name);
}
$context->wait(0);
array_map('fclose', $streams);
$watchers['removed']->remove();
watch($context, ($heir = pair())[0], data: 'heir');
show('closed', $ready = $context->wait(-1));
say('active', array_filter($ready, fn ($watcher) => $watcher->isActive()));
$watchers['socket']->remove();
say('cleared by remove()', $watchers['socket']->getTriggeredEvents());
expect_quiet('once', $context);

// Under a limit none is lost, and timers stay last.
foreach ([1, 2, 3] as $limit) {
    $context->add(new TimerHandle(0), POLL_EVENT_READ, 't');
    watch($context, ($open = pair())[0], POLL_EVENT_WRITE | POLL_EVENT_ONESHOT, 'w');
    foreach (range(1, 3) as $_) {
        fclose(watch($context, pair()[0], data: 'c')->getHandle()->getStream());
    }
    for ($batches = []; $ready = $context->wait(0, $limit);) {
        $batches[] = implode(array_map(fn ($watcher) => $watcher->getData(), $ready));
    }
    $all = str_split(implode($batches));
    sort($all);
    say("limit $limit", [max(array_map('strlen', $batches)), implode($all), preg_grep('/t./', $batches)]);
}

fclose($heir[0]);
show('handed over instead', $context->takeRetired());
show('and so not listed', $context->wait(0));
?>
--EXPECT--
closed: [file=ERROR, inner=ERROR, paused=ERROR, socket=ERROR, wrapped=ERROR]
active: []
cleared by remove(): 0
once: quiet
limit 1: [1,"ccctw",[]]
limit 2: [2,"ccctw",[]]
limit 3: [3,"ccctw",[]]
handed over instead: [heir=none]
and so not listed: []
