<?php

// Runs under strace. A listener that is always ready, first with connections of one request and then alone.

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/strace.php';

$context = context();
$idle = array_map(fn () => pair(), range(1, 10));
array_map(fn ($pair) => watch($context, $pair[0]), $idle);
watch($context, ($listener = ready_pair())[0]);

measure('with connections', function () use ($context) {
    watch($context, ($connection = ready_pair())[0]);
    $events = count($context->wait(PATIENCE));
    fclose($connection[0]);
    return $events;
});
measure('alone', fn () => count($context->wait(PATIENCE)));
