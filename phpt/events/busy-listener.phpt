--TEST--
A stream that was ready beside many short-lived ones loses no event, whatever is done to it next
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

/** Each returns the listener's watcher, if that is still to report. */
$changes = [
    'nothing' => fn ($context, $watcher) => $watcher,
    'paused and resumed' => function ($context, $watcher) {
        $watcher->modifyEvents(0);
        $context->wait(0) and print "reported while paused\n";
        $watcher->modifyEvents(POLL_EVENT_READ);
        return $watcher;
    },
    'one-shot' => fn ($context, $watcher) => $watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_ONESHOT) ?? $watcher,
    'edge' => function ($context, $watcher) {
        $hasEdges = in_array($context->getBackend(), [PollBackend::Epoll, PollBackend::Kqueue]);
        $watcher->modifyEvents(POLL_EVENT_READ | ($hasEdges ? POLL_EVENT_ET : 0));
        return $watcher;
    },
    'added again' => fn ($context, $watcher) => $watcher->remove() ?? watch($context, $watcher->getHandle()->getStream()),
    'removed' => fn ($context, $watcher) => $watcher->remove(),
    'closed' => fn ($context, $watcher) => fclose($watcher->getHandle()->getStream()) ? null : $watcher,
];

foreach ($changes as $name => $change) {
    $wrong = 0;
    // Every length of the busy spell and of the quiet one, on either side of where the stream is served otherwise.
    foreach (range(1, 14) as $connections) {
        foreach (range(0, 12) as $quietWaits) {
            $context = context();
            $idle = array_map(fn () => pair(), range(1, 4));
            array_map(fn ($pair) => watch($context, $pair[0]), $idle);
            [$listener, $peer] = pair();
            $watcher = watch($context, $listener);
            fwrite($peer, 'x');
            foreach (range(1, $connections) as $ignored) {
                watch($context, ($connection = ready_pair())[0]);
                $wrong += count($context->wait(PATIENCE)) !== 2;
                fclose($connection[0]);
            }
            $watcher = $change($context, $watcher);
            $watcher && fread($listener, 1);
            for ($count = 0; $count < $quietWaits; $count++) {
                $wrong += count($context->wait(0));
            }
            $watcher && fwrite($peer, 'x');
            $wrong += $context->wait($watcher ? PATIENCE : 0) !== array_filter([$watcher]);
        }
    }
    say($name, $wrong);
}
?>
--EXPECT--
nothing: 0
paused and resumed: 0
one-shot: 0
edge: 0
added again: 0
removed: 0
closed: 0
