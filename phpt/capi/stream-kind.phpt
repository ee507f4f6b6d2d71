--TEST--
php_stream_is() holds for a pipe and a file while they are watched
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
require __DIR__ . '/../inc/probe.php';
need_probe();
?>
--INI--
extension={PWD}/probe.so
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';

$context = context();
$streams = ['pipe' => popen('cat', 'w'), 'file' => tmpfile()];
$watchers = array_map(fn ($stream) => watch($context, $stream, POLL_EVENT_WRITE), $streams);
$context->wait(0);
say('watched', array_map('probe_is_stdio', $streams));
array_map(fn ($watcher) => $watcher->remove(), $watchers);
$context->wait(0);
say('removed', array_map('probe_is_stdio', $streams));
?>
--EXPECT--
watched: {"pipe":true,"file":true}
removed: {"pipe":true,"file":true}
