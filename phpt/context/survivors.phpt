--TEST--
Watchers that outlast a burst of others work as before
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';
require __DIR__ . '/../inc/fixtures.php';

$context = context();
for ($burst = []; count($burst) < 10000;) {
    $burst[] = $context->add(new TimerHandle(3_600_000), POLL_EVENT_READ);
}
[$process, $pipe] = held_process();
$names = ['socket', 'buffered', 'wrapped', 'numbered', 'closed', 'paused', 'once'];
$pairs = array_map(fn () => pair(), array_flip($names));
$handles = idle_handles($process, $directory = scratch_directory()) + [
    'restarted' => new TimerHandle(3_600_000),
    'wrapped' => new StreamPollHandle(wrap($pairs['wrapped'][0])),
    'numbered' => user_handle(fn () => descriptor_of($pairs['numbered'][0])),
    'regular' => new StreamPollHandle(fopen(__FILE__, 'r')),
] + array_map(fn ($pair) => new StreamPollHandle($pair[0]), $pairs);
foreach ($handles as $name => $handle) {
    $events = ['paused' => 0, 'once' => POLL_EVENT_READ | POLL_EVENT_ONESHOT][$name] ?? POLL_EVENT_READ;
    $watchers[$name] = $context->add($handle, $events, $name);
}
$context->wait(0);
$context->wait(0);
fwrite($pairs['buffered'][1], "one\ntwo\n");
fgets($pairs['buffered'][0]);
$handles['restarted']->restart(0);

array_map(fn ($watcher) => $watcher->remove(), $burst);
show('after the burst', $context->wait(0));
$watchers['regular']->remove();
fgets($pairs['buffered'][0]);
expect_quiet('idle', $context);

fclose($pairs['closed'][0]);
unset($pairs['closed']);
array_map(fn ($pair) => fwrite($pair[1], "one\ntwo\n"), $pairs);
fgets($pairs['buffered'][0]);
fclose($pipe);
await_end($process);
send(SignalHandle::SIGUSR1);
$handles['notify']->notify();
$handles['timer']->restart(0);
touch("$directory/a");
$names = array_map(fn ($watcher) => $watcher->getData(), $context->wait(0));
sort($names);
say('ready', implode(' ', $names));
attempt(fn () => $context->add($handles['signal'], POLL_EVENT_READ));
attempt(fn () => $context->add($handles['socket'], POLL_EVENT_READ));
fclose($handles['wrapped']->getStream());
say('active', array_keys(array_filter($watchers, fn ($watcher) => $watcher->isActive())));
?>
--EXPECTF--
after the burst: [buffered=READ, regular=READ, restarted=READ]
idle: quiet
ready: "buffered file notify numbered once process signal socket timer wrapped"
PollException(4): %s
PollException(4): %s
active: ["signal","notify","file","numbered","socket","buffered","paused"]
