--TEST--
A client of a shared listener wakes one worker, and lasting connections go round
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_backend(PollBackend::Epoll);
need_extensions('pcntl', 'posix', 'sockets');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/listeners.php';

foreach ([['tcp', 'stream', false], ['unix', 'stream', true], ['tcp', 'Socket', true], ['unix', 'Socket', false]] as $case) {
    [$transport, $type, $isInherited] = $case;
    [$listener, $address] = listener($transport, $type);
    $context = $isInherited ? context() : null;
    $context?->add(handle_of($listener), POLL_EVENT_READ, 'listener');
    warm_up($address, $pids = workers(6, $listener, $context));
    [$before, $start] = [sleeps(...$pids), hrtime(true)];
    $shares = array_count_values(visits(120, $address, $pids));
    // Each worker also looks for a stranded client twice a second.
    $forClients = sleeps(...$pids) - $before - 6 * 2 * (hrtime(true) - $start) / 1e9;
    say("$transport $type", [
        'exclusive' => exclusive(...$pids),
        'few wake' => $forClients < 2 * 120,
        'even' => count($shares) === 6 && max($shares) <= 22,
    ]);
    end_all(...$pids);
    $visitors = [];
}
?>
--EXPECT--
tcp stream: {"exclusive":6,"few wake":true,"even":true}
unix stream: {"exclusive":6,"few wake":true,"even":true}
tcp Socket: {"exclusive":6,"few wake":true,"even":true}
unix Socket: {"exclusive":6,"few wake":true,"even":true}
