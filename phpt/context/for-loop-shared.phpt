--TEST--
forLoop(): two streams on one descriptor are both watched, and each lasts without the other
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';

foreach (['first', 'second'] as $leaving) {
    $context = PollContext::forLoop(backend());
    [$stream, $peer] = pair();
    $watchers = [
        'first' => watch($context, $stream, data: 'first'),
        'second' => watch($context, $wrapped = wrap($stream), data: 'second'),
    ];
    expect_quiet('idle', $context);
    fwrite($peer, 'x');
    show('both', $context->wait(PATIENCE));
    $watchers['second']->modifyEvents(POLL_EVENT_WRITE);
    show('each its own events', $context->wait(0));
    $watchers[$leaving]->remove();
    show("without the $leaving", $context->wait(0));
    watch($context, wrap($stream), data: 'third');
    say('one at a time', count(array_unique([$context->wait(0, 1)[0]->getData(), $context->wait(0, 1)[0]->getData()])));
    fclose($stream);
    $heir = ready_pair();
    show('closed', $context->wait(0));
    expect_quiet('its number is reused', $context);
}

// What the extension watches by a descriptor of its own is still refused twice.
$context->add($notify = new NotifyHandle(), POLL_EVENT_READ);
$context->add($timer = new TimerHandle(1), POLL_EVENT_READ);
attempt(fn () => $context->add($notify, POLL_EVENT_READ));
attempt(fn () => $context->add($timer, POLL_EVENT_READ));
attempt(fn () => PollContext::forLoop(PollBackend::WSAPoll));
?>
--EXPECTF--
idle: quiet
both: [first=READ, second=READ]
each its own events: [first=READ, second=WRITE]
without the first: [second=WRITE]
one at a time: 2
closed: [second=ERROR, third=ERROR]
its number is reused: quiet
idle: quiet
both: [first=READ, second=READ]
each its own events: [first=READ, second=WRITE]
without the second: [first=READ]
one at a time: 2
closed: [first=ERROR, third=ERROR]
its number is reused: quiet
PollException(4): %s
PollException(4): %s
PollException(11): %s
