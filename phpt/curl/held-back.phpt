--TEST--
Transfers that wait for something other than a socket go on: a free connection, a speed limit, a refusal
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

curl_multi_setopt($multi, CURLMOPT_MAX_TOTAL_CONNECTIONS, 1);
$transfers = array_map(fn ($index) => add_transfer($multi, "$url/slow/20/$index"), range(1, 5));
say('few rounds', drive($context, $multi) < 60);
say('one connection', array_map(curl_multi_getcontent(...), $transfers));

$blocker = add_transfer($multi, "$url/held");
settle($context, $multi);
$queued = add_transfer($multi, "$url/slow/0/queued");
settle($context, $multi);
curl_multi_remove_handle($multi, $blocker);
drive($context, $multi);
say('after a removal', curl_multi_getcontent($queued));

// These take over the connection of a finished transfer that has not been removed.
$upload = [CURLOPT_POSTFIELDS => str_repeat('x', 300_000), CURLOPT_MAX_SEND_SPEED_LARGE => 400_000];
$transfer = add_transfer($multi, "$url/count", $upload + [CURLOPT_HTTPHEADER => ['Expect:']]);
say('few rounds', drive($context, $multi) < 200);
say('a throttled upload', curl_multi_getcontent($transfer));

$download = [CURLOPT_MAX_RECV_SPEED_LARGE => 100_000, CURLOPT_BUFFERSIZE => 16_384];
$transfer = add_transfer($multi, "$url/pieces/20000", $download);
say('few rounds', drive($context, $multi) < 200);
say('a throttled download', strlen(curl_multi_getcontent($transfer)));

// The accepted end keeps the port of a listener that is gone.
[$deaf, $peer] = tcp_pair();
$transfer = add_transfer($multi, 'http://' . stream_socket_get_name($deaf, false));
drive($context, $multi);
while (curl_multi_info_read($multi));
say('refused', curl_errno($transfer) === CURLE_COULDNT_CONNECT);
?>
--EXPECT--
few rounds: true
one connection: ["1","2","3","4","5"]
after a removal: "queued"
few rounds: true
a throttled upload: "300000"
few rounds: true
a throttled download: 60000
refused: true
