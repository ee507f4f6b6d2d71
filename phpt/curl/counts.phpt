--TEST--
Every socket is watched, however many there are and however the handle is watched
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
$watcher = $context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
$modes = $context->getBackend() === PollBackend::Poll ? [0] : [0, POLL_EVENT_ET];

// The last transfer is the only one with an answer, and its second socket takes the number of its first.
$options = [CURLOPT_FOLLOWLOCATION => true, CURLOPT_FORBID_REUSE => true];
$idle = 0;
foreach ([15, 16, 63, 64, 65, 129, 300] as $count) {
    for (; $idle < $count; $idle++) {
        add_transfer($multi, "$url/held");
    }
    foreach ($modes as $mode) {
        $watcher->modifyEvents(POLL_EVENT_READ | $mode);
        $transfer = add_transfer($multi, "$url/redirect/redirect/slow/30/$count", $options);
        drive($context, $multi, $idle);
        $bodies[$count] = curl_multi_getcontent($transfer) === "$count" && ($bodies[$count] ?? true);
    }
}
say('complete', $bodies);
settle($context, $multi);
expect_quiet('idle', $context);
release_held($url);
drive($context, $multi);
?>
--EXPECT--
complete: {"15":true,"16":true,"63":true,"64":true,"65":true,"129":true,"300":true}
idle: quiet
