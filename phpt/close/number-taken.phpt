--TEST--
A descriptor that is watched by number and has closed gets none of the events of its successor or its duplicate
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_linux();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';

[$stream, $peer] = pair();
$number = descriptor_of($stream);
$duplicate = fopen("php://fd/$number", 'r');
$watcher = ($context = context())->add(user_handle(fn () => $number), POLL_EVENT_READ);
$context->wait(0);

fclose($stream);
$successor = ready_pair();
say('the number is taken', descriptor_of($successor[0]) === $number);
fwrite($peer, 'x');
show('once', $context->wait(PATIENCE));
say('active', $watcher->isActive());
expect_quiet('then', $context);
?>
--EXPECT--
the number is taken: true
once: [ERROR]
active: false
then: quiet
