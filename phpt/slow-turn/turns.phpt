--TEST--
Only the time between two waits of a running loop counts
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$context = context();
usleep(SLOW);
$context->wait(SLOW / 1000);
$context->wait(0);
show_places('before the first wait, and in one', take_log());

foreach (range(1, 200) as $turn) {
    $context->wait(0);
    usleep(1000);
}
show_places('many short turns', take_log());

$context->wait(SLOW / 1000);
usleep(SLOW); // after a rest
$context->wait(0);
usleep(SLOW); // the next turn
show_places('two slow turns', take_log());

$context->endTurn();
usleep(SLOW);
show_places('stopped', take_log());

$context->wait(0);
unset($context);
usleep(SLOW);
show_places('freed', take_log());

[$outer, $inner] = [PollContext::forLoop(backend()), PollContext::forLoop(backend())];
$outer->wait(0);
$inner->wait(SLOW / 1000);
$inner->endTurn();
usleep(SLOW); // after an inner loop
$outer->wait(0);
context()->wait(0);
usleep(SLOW); // after an inner context
show_places('nested', take_log());

($unused = context())->wait(0);
$outer->wait(0);
$outer->endTurn();
usleep(SLOW);
show_places('stopped, beside a context that was used once', take_log());
unset($unused);

if (PHP_VERSION_ID < 80600) {
    ($context = io_poll_context())->wait(Time\Duration::fromSeconds(0));
    usleep(SLOW);
    unset($context);
    substr_count(take_log(), 'has blocked') === 1 or print "Io\\Poll\\Context is not watched\n";
}
?>
--EXPECT--
before the first wait, and in one: []
many short turns: []
two slow turns: ["after a rest","the next turn"]
stopped: []
freed: []
nested: ["after an inner loop","after an inner context"]
stopped, beside a context that was used once: []
