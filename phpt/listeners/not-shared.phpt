--TEST--
Only a level-triggered reader that accepts beside other processes gets exclusive wake-ups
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

function stays_asleep(int $pid): bool
{
    await_sleep($pid);
    $before = sleeps($pid);
    usleep(700_000);
    return sleeps($pid) === $before;
}

foreach (['edge' => POLL_EVENT_ET, 'one-shot' => POLL_EVENT_ONESHOT, 'RDHUP' => POLL_EVENT_RDHUP] as $name => $flags) {
    [$listener, $address] = listener();
    warm_up($address, $pids = workers(2, $listener, flags: $flags));
    say($name, [exclusive(...$pids), 'served' => !array_diff(visits(10, $address, $pids), $pids)]);
    end_all(...$pids);
}

[$listener, $address] = listener();
visits(10, $address, $pids = workers(1, $listener));
say('alone', [exclusive(...$pids), 'sleeps on' => stays_asleep($pids[0])]);
end_all(...$pids);

// The workers accept only once this process has heard of the client.
[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$flag = scratch_directory() . '/flag';
warm_up($address, $pids = workers(2, $listener, before: fn () => !file_exists($flag) || fread($far, 1)));
touch($flag);
watch($context = context(), $listener);
$context->wait(0);
$context->wait(0);
for ($heard = 0; $heard < 10; await_sleep(...$pids)) {
    $visitors[] = $client = stream_socket_client($address);
    $context->wait(PATIENCE) ? $heard++ : exit("a client went unheard\n");
    fwrite($near, 'x');
    fgets($client);
}
say('beside a process that only watches', [exclusive(getmypid()), 'heard' => $heard]);
unlink($flag);
fwrite($near, 'xx');

end_all(array_pop($pids));
for ($deadline = time() + PATIENCE / 1000; exclusive(...$pids) && time() < $deadline; usleep(20_000)) {
}
say('left alone', [exclusive(...$pids), 'sleeps on' => stays_asleep($pids[0]), visits(1, $address, $pids) === $pids]);
end_all(...$pids);
?>
--EXPECT--
edge: {"0":0,"served":true}
one-shot: {"0":0,"served":true}
RDHUP: {"0":0,"served":true}
alone: {"0":0,"sleeps on":true}
beside a process that only watches: {"0":0,"heard":10}
left alone: {"0":0,"sleeps on":true,"1":true}
