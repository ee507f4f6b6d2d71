--TEST--
A name lookup in libcurl's thread wakes the loop, and does not make it spin
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl');
curl_version()['ares'] and die('skip c-ares would ask a name server');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';

$url = start_http_server();
$context = context();
$multi = curl_multi_init();
$context->add(new CurlPollHandle($multi), POLL_EVENT_READ);

// libcurl answers for localhost itself. It takes 127.1 for a name, which getaddrinfo() resolves without a name server.
$options = [CURLOPT_CONNECT_TO => ['::127.1:'], CURLOPT_FORBID_REUSE => true, CURLOPT_DNS_CACHE_TIMEOUT => 0];
$transfer = add_transfer($multi, "$url/slow/200/one", $options);
say('few rounds', drive($context, $multi) < 50);
say('body', curl_multi_getcontent($transfer));

$options[CURLOPT_FOLLOWLOCATION] = true;
$transfers = array_map(fn ($index) => add_transfer($multi, "$url/redirect/slow/100/$index", $options), range(1, 30));
say('few rounds', drive($context, $multi) < 600);
say('bodies', array_map(curl_multi_getcontent(...), $transfers) == range(1, 30));
?>
--EXPECT--
few rounds: true
body: "one"
few rounds: true
bodies: true
