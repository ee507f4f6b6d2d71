--TEST--
Another worker takes the client of one that wakes and then dies, blocks, stops listening or stops accepting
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

$mishaps = [
    'dies' => fn () => posix_kill(getmypid(), SIGKILL),
    'blocks' => fn () => sleep(3600),
    'removes' => fn ($watcher) => $watcher->remove(),
    'pauses' => fn ($watcher) => $watcher->modifyEvents(0),
    'ignores' => fn () => usleep(1000),
];
foreach ($mishaps as $name => $mishap) {
    [$listener, $address] = listener();
    $flag = scratch_directory() . '/flag';
    $pids = workers(3, $listener, before: function ($watcher) use ($flag, $mishap) {
        static $isHit = false;
        ($isHit = $isHit || @unlink($flag)) && $mishap($watcher);
        return !$isHit;
    });
    warm_up($address, $pids);
    $exclusive = exclusive(...$pids);
    touch($flag);
    $taker = visits(1, $address, [])[0];
    say($name, [$exclusive, 'happened' => !file_exists($flag), 'taken' => in_array($taker, $pids)]);
    if ($name === 'ignores') {
        say('it takes no more wake-ups', exclusive(...$pids));
    }
    end_all(...$pids);
}
?>
--EXPECT--
dies: {"0":3,"happened":true,"taken":true}
blocks: {"0":3,"happened":true,"taken":true}
removes: {"0":3,"happened":true,"taken":true}
pauses: {"0":3,"happened":true,"taken":true}
ignores: {"0":3,"happened":true,"taken":true}
it takes no more wake-ups: 2
