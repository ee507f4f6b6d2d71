--TEST--
FileWatchHandle: whatever empties the shared descriptor, each context hears of its own handles
--FILE--
<?php

require __DIR__ . '/helpers.php';

$watch = fn ($path) => new FileWatchHandle($path, FileWatchHandle::CREATED);
[$here, $there] = [scratch_directory(), scratch_directory()];
[$one, $other] = [context(), context()];
$one->add($mine = $watch($here), POLL_EVENT_READ);
$sibling = $one->add($watch("$here/never"), POLL_EVENT_READ);
$other->add($theirs = $watch($there), POLL_EVENT_READ);
$spare = $watch(scratch_directory());
$ways = [
    'another wait' => fn () => $other->wait(0),
    'another drain' => fn () => $theirs->getChanges(),
    'a new handle' => fn () => $watch($there),
    'a release' => function () use (&$spare) {
        $spare = null;
    },
    'a paused sibling' => fn () => $sibling->modifyEvents(0),
    'a removed sibling' => fn () => $sibling->remove(),
];
foreach ($ways as $label => $way) {
    $quiet = [...$one->wait(0), ...$one->wait(0), ...$other->wait(0)];
    touch("$here/$label");
    $way();
    say($label, [count($quiet), count($one->wait(PATIENCE)), array_column($mine->getChanges(), 'name') === [$label]]);
}
attempt(fn () => $one->add($mine, POLL_EVENT_READ));
?>
--EXPECTF--
another wait: [0,1,true]
another drain: [0,1,true]
a new handle: [0,1,true]
a release: [0,1,true]
a paused sibling: [0,1,true]
a removed sibling: [0,1,true]
PollException(4): %s
