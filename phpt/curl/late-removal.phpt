--TEST--
Removing a finished transfer does not lose another that has taken the number of its socket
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
$context->add(new CurlPollHandle($multi), POLL_EVENT_READ);

$finished = add_transfer($multi, "$url/slow/20/finished", [CURLOPT_FORBID_REUSE => true]);
drive($context, $multi);
$transfer = add_transfer($multi, "$url/held");
settle($context, $multi);
curl_multi_remove_handle($multi, $finished);
release_held($url);
drive($context, $multi);
say('body', curl_multi_getcontent($transfer));
?>
--EXPECT--
body: "held"
