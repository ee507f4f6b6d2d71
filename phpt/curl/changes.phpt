--TEST--
Transfers may start before the handle, and be paused or removed while a child holds their socket
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';

$url = start_http_server();
$context = context();
$multi = curl_multi_init();
$transfer = add_transfer($multi, "$url/slow/300/started");
while (curl_getinfo($transfer, CURLINFO_REQUEST_SIZE) === 0) {
    curl_multi_exec($multi, $running);
    curl_multi_select($multi, 0.01);
}
$watcher = $context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
drive($context, $multi);
say('started before', curl_multi_getcontent($transfer));

$watcher->remove();

$early = curl_multi_init();
$transfer = add_transfer($early, "$url/slow/300/resumed");
while (curl_getinfo($transfer, CURLINFO_REQUEST_SIZE) === 0) {
    curl_multi_exec($early, $running);
    curl_multi_select($early, 0.01);
}
curl_pause($transfer, CURLPAUSE_ALL);
curl_pause($transfer, CURLPAUSE_CONT);
$watcher = $context->add(new CurlPollHandle($early), POLL_EVENT_READ);
drive($context, $early);
say('resumed before', curl_multi_getcontent($transfer));
settle($context, $early);
$watcher->remove();

$transfer = add_transfer($multi, "$url/slow/200/one-shots");
for ($rounds = 0, $running = 1; $running > 0; $rounds++) {
    $context->add(new CurlPollHandle($multi), POLL_EVENT_READ | POLL_EVENT_ONESHOT);
    $context->wait(PATIENCE) or die('a wake-up was lost');
    curl_multi_exec($multi, $running);
}
say('a new handle each time', [curl_multi_getcontent($transfer), $rounds < 15]);

$context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
$paused = add_transfer($multi, "$url/held");
$removed = add_transfer($multi, "$url/held");
settle($context, $multi);
$child = proc_open(['cat'], [['pipe', 'r']], $pipes);
curl_pause($paused, CURLPAUSE_ALL);
curl_multi_remove_handle($multi, $removed);
release_held($url);
settle($context, $multi);
say('paused', curl_multi_getcontent($paused));
curl_pause($paused, CURLPAUSE_CONT);
drive($context, $multi);
say('resumed', curl_multi_getcontent($paused));

$last = add_transfer($multi, "$url/slow/200/abandoned");
while (curl_getinfo($last, CURLINFO_REQUEST_SIZE) === 0) {
    $context->wait(PATIENCE);
    curl_multi_exec($multi, $running);
}
$context->wait(0);
curl_multi_close($multi);
show('closed', $context->wait(600));
proc_close($child);
?>
--EXPECT--
started before: "started"
resumed before: "resumed"
a new handle each time: ["one-shots",true]
paused: ""
resumed: "held"
closed: []
