--TEST--
TimerHandle: takes no descriptor, and cancelling frees it at once
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('/proc');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

function resident_kilobytes(): int
{
    preg_match('/^VmRSS:\s*(\d+)/m', file_get_contents('/proc/self/status'), $match);
    return $match[1];
}

$context = context();
$descriptors = open_descriptors();
for ($count = 0; $count < 2000; $count++) {
    $watcher = $context->add(new TimerHandle(3600000), POLL_EVENT_READ);
}
$context->wait(0);
say('descriptors taken', open_descriptors() - $descriptors);

$timer = WeakReference::create($watcher->getHandle());
$watcher->remove();
unset($watcher);
say('freed', $timer->get() === null);

// Eight bytes kept for each would be over 2 MB.
$before = resident_kilobytes();
for ($count = 0; $count < 300000; $count++) {
    $context->add(new TimerHandle(3600000), POLL_EVENT_READ)->remove();
}
say('memory is flat', resident_kilobytes() - $before < 1024);
?>
--EXPECT--
descriptors taken: 0
freed: true
memory is flat: true
