--TEST--
ProcessHandle: a watcher that does not ask for reading never makes wait() spin, once the process is reaped
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('pidfd');
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

foreach ([POLL_EVENT_HUP, POLL_EVENT_ERROR, POLL_EVENT_ONESHOT] as $events) {
    $context = context();
    [$process, $pipe] = held_process();
    $context->add(ProcessHandle::fromProcess($process), $events);
    fclose($pipe);
    proc_close($process);
    // Only newer kernels call it a hang-up.
    $ready = $context->wait(0);
    say('a hang-up or nothing', !$ready || $ready[0]->getTriggeredEvents() === POLL_EVENT_HUP);
    expect_quiet(event_names($events), $context);
}
?>
--EXPECT--
a hang-up or nothing: true
HUP: quiet
a hang-up or nothing: true
ERROR: quiet
a hang-up or nothing: true
ONESHOT: quiet
