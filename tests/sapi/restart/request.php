<?php

// Uses each thing that the extension hooks in another: a multi handle, a Socket and a stream.

require __DIR__ . '/../check.php';

$context = new PollContext();
$multi = curl_multi_init();
$context->add(new CurlPollHandle($multi), POLL_EVENT_READ, 'curl');
same(CURLM_OK, curl_multi_exec($multi, $running), 'curl_multi_exec()');

socket_create_pair(AF_UNIX, SOCK_STREAM, 0, $sockets);
$socketWatcher = $context->add(new SocketPollHandle($sockets[0]), POLL_EVENT_WRITE, 'socket');
$streams = socketPair();
$streamWatcher = $context->add(new StreamPollHandle($streams[0]), POLL_EVENT_WRITE, 'stream');
same(['socket', 'stream'], readyData($context), 'ready');

socket_close($sockets[0]);
fclose($streams[0]);
same([false, false], [$socketWatcher->isActive(), $streamWatcher->isActive()], 'active after the close');

ini_set('error_log', stream_get_meta_data($log = tmpfile())['uri']);
ini_set('poll.slow_turn_ms', '5');
$context->wait(0);
for ($end = time() + 20; !fstat($log)['size'] && time() < $end;);
same(1, substr_count(stream_get_contents($log), 'has blocked its loop'), 'entries for a slow turn');
