--TEST--
A dump shows a context's watchers, a watcher's state and what a handle watches, and changes nothing
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';
require __DIR__ . '/../inc/fixtures.php';

$context = context();
$context->add(new TimerHandle(3_600_000, true), POLL_EVENT_READ, $context);
var_dump($context);
$context->getWatchers()[0]->remove();

$dump = fn (string $label, object $object) => say($label, array_diff_key($object->__debugInfo(), ['handle' => 0]));
[$stream] = $pair = ready_pair();
$watcher = watch($context, $stream, POLL_EVENT_READ | POLL_EVENT_WRITE, 'data');
say('the descriptor is right', $watcher->__debugInfo()['descriptor'] === descriptor_of($stream));
$context->wait(0);
$dump('reported', $watcher);
$watcher->modify(0, null);
$dump('paused', $watcher);
$watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_ONESHOT);
$context->wait(0);
$dump('fired', $watcher);
($watcher = watch($context, $stream))->remove();
$dump('removed', $watcher);
$watcher = watch($context, $stream);
fclose($stream);
$dump('closed', $watcher);

$watcher = $context->add($timer = new TimerHandle(0), POLL_EVENT_READ);
$dump('due', $watcher);
$timer->restart(5000);
$dump('restarted', $watcher);
$watcher->modifyEvents(0);
$dump('paused', $watcher);
$timer->restart(0);
$watcher->modifyEvents(POLL_EVENT_READ);

[$process, $pipe] = held_process(7);
$handles = array_slice(idle_handles($process, $directory = scratch_directory()), 1);
array_map(fn ($name) => $context->add($handles[$name], POLL_EVENT_READ, $name), array_keys($handles));
send(SignalHandle::SIGUSR1);
$handles['notify']->notify();
touch("$directory/a");
fclose($pipe);
await_end($process);
array_map($dump, array_keys($handles), $handles);
print_r($context, true);
say('all are still reported', count($context->wait(0)));
show_signals('signals', $handles['signal']);
say('exit code', proc_close($process));
?>
--EXPECTF--
object(PollContext)#%d (2) {
  ["backend"]=>
  enum(PollBackend::%s)
  ["watchers"]=>
  array(1) {
    [0]=>
    object(PollWatcher)#%d (6) {
      ["handle"]=>
      object(TimerHandle)#%d (2) {
        ["seconds"]=>
        float(3600)
        ["periodic"]=>
        bool(true)
      }
      ["events"]=>
      string(15) "POLL_EVENT_READ"
      ["triggered"]=>
      string(1) "0"
      ["secondsLeft"]=>
      float(3%f)
      ["state"]=>
      string(6) "active"
      ["data"]=>
      *RECURSION*
    }
  }
}
the descriptor is right: true
reported: {"events":"POLL_EVENT_READ | POLL_EVENT_WRITE","triggered":"POLL_EVENT_READ | POLL_EVENT_WRITE","descriptor":%d,"state":"active","data":"data"}
paused: {"events":"0","triggered":"POLL_EVENT_READ | POLL_EVENT_WRITE","descriptor":%d,"state":"paused","data":null}
fired: {"events":"POLL_EVENT_READ | POLL_EVENT_ONESHOT","triggered":"POLL_EVENT_READ","state":"fired","data":null}
removed: {"events":"POLL_EVENT_READ","triggered":"0","state":"removed","data":null}
closed: {"events":"POLL_EVENT_READ","triggered":"0","state":"closed","data":null}
due: {"events":"POLL_EVENT_READ","triggered":"0","secondsLeft":0,"state":"active","data":null}
restarted: {"events":"POLL_EVENT_READ","triggered":"0","secondsLeft":%r(5|\d\.\d+)%r,"state":"active","data":null}
paused: {"events":"0","triggered":"0","state":"paused","data":null}
signal: {"signals":[%d]}
process: {"pid":%d}
notify: {"token":%d,"notified":true}
file: {"path":"%s","changes":["CREATED"],"recursive":false,"exclude":[]}
all are still reported: 5
signals: [SIGUSR1]
exit code: 7
