--TEST--
SignalHandle: its constants are the system's, each can be caught, and max_execution_time still works
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

$constants = (new ReflectionClass(SignalHandle::class))->getConstants();
say('differ from pcntl', array_filter($constants, fn ($number, $name) => constant($name) !== $number, ARRAY_FILTER_USE_BOTH));
// On Apple Silicon, PHP times max_execution_time with SIGALRM.
if (PHP_OS_FAMILY === 'Darwin' && php_uname('m') === 'arm64') {
    try {
        new SignalHandle([SIGALRM]);
        echo "SIGALRM was not refused\n";
    } catch (ValueError) {
        unset($constants['SIGALRM']);
    }
}
$context = context();
$context->add($handle = new SignalHandle($constants), POLL_EVENT_READ);
array_map('send', $constants);
say('all caught', $handle->getDelivered() === array_values($constants));
set_time_limit(1);
while (true) {
}
?>
--EXPECTF--
differ from pcntl: []
all caught: true

Fatal error: Maximum execution time of 1 second exceeded in %s on line %d
