<?php

// Runs under strace. Each case makes 100 waits.

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/strace.php';

$cases = [
    'ready' => [ready_pair(), fn () => null],
    'idle' => [pair(), fn () => null],
    'write off and on' => [pair(), function (PollContext $context, PollWatcher $watcher) {
        $watcher->modifyEvents(POLL_EVENT_READ);
        $watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_WRITE);
    }],
    'remove and add' => [ready_pair(), function (PollContext $context, PollWatcher &$watcher, $stream) {
        $watcher->remove();
        $watcher = watch($context, $stream);
    }],
    'timer' => [pair(), function (PollContext $context) {
        $context->add(new TimerHandle(3_600_000), POLL_EVENT_READ);
    }],
];
$bystanders = array_map(fn () => pair(), range(1, 50));

foreach ($cases as $label => [[$stream], $change]) {
    $context = context();
    array_map(fn ($pair) => watch($context, $pair[0]), $bystanders);
    $watcher = watch($context, $stream);
    measure($label, function () use ($context, &$watcher, $stream, $change): int {
        $change($context, $watcher, $stream);
        return count($context->wait(0));
    });
}

// Every socket is ready, and a different half asks for writing in each wait.
$context = context();
$crowd = array_map(fn () => ready_pair(), range(1, 300));
$watchers = array_map(fn ($pair) => watch($context, $pair[0]), $crowd);
measure('crowded, write toggles', function (int $round) use ($context, $watchers): int {
    foreach ($watchers as $index => $watcher) {
        $watcher->modifyEvents(POLL_EVENT_READ | (($index + $round) % 2 ? POLL_EVENT_WRITE : 0));
    }
    return count(array_filter($context->wait(0), fn ($watcher) => $watcher->hasTriggered(POLL_EVENT_WRITE)));
});
