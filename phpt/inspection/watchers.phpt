--TEST--
count() and getWatchers() give the active watchers, and no others
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';

foreach ([context(), PollContext::forLoop(backend())] as $context) {
    $check = function (string $label) use ($context, &$watchers) {
        [$count, $listed] = [count($context), $context->getWatchers()];
        $names = array_keys(array_filter($watchers, fn ($watcher) => in_array($watcher, $listed, true)));
        say($label, array_is_list($listed) && $count === count($listed) && $count === count($names) ? $names : $count);
    };
    $watchers = [];
    $check('new');
    $pairs = array_map(fn () => pair(), array_flip(['socket', 'paused', 'once', 'wrapped', 'numbered']));
    $watchers = [
        'socket' => watch($context, $pairs['socket'][0]),
        'paused' => watch($context, $pairs['paused'][0], 0),
        'once' => watch($context, $pairs['once'][0], POLL_EVENT_WRITE | POLL_EVENT_ONESHOT),
        'wrapped' => watch($context, $wrapped = wrap($pairs['wrapped'][0])),
        'numbered' => $context->add(user_handle(fn () => descriptor_of($pairs['numbered'][0])), POLL_EVENT_READ),
        'timer' => $context->add(new TimerHandle(0), POLL_EVENT_READ),
    ];
    $check('added');
    $context->wait(0);
    $context->wait(0);
    $check('fired');
    $watchers['socket']->remove();
    $check('removed');
    $watchers['again'] = watch($context, $pairs['socket'][0]);
    array_map('fclose', [$pairs['paused'][0], $wrapped]);
    $check('closed');
    say('they are still handed over', count($context->takeRetired()));
    $watchers['numbered']->remove();
}
say('Countable', $context instanceof Countable);
?>
--EXPECT--
new: []
added: ["socket","paused","once","wrapped","numbered","timer"]
fired: ["socket","paused","wrapped","numbered"]
removed: ["paused","wrapped","numbered"]
closed: ["numbered","again"]
they are still handed over: 2
new: []
added: ["socket","paused","once","wrapped","numbered","timer"]
fired: ["socket","paused","wrapped","numbered"]
removed: ["paused","wrapped","numbered"]
closed: ["numbered","again"]
they are still handed over: 2
Countable: true
