--TEST--
With c-ares, a lost DNS packet is sent again
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl');
curl_version()['ares'] or die('skip needs a libcurl with c-ares: see scripts/platforms/libcurl');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';

$url = str_replace('127.0.0.1', 'server.test', start_http_server());
$nameServer = stream_socket_server('udp://127.0.0.1:0', flags: STREAM_SERVER_BIND);
stream_set_blocking($nameServer, false);
$context = context();
$multi = curl_multi_init();
$context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
$transfer = add_transfer($multi, "$url/slow/0/resolved", [
    CURLOPT_DNS_SERVERS => stream_socket_get_name($nameServer, false),
    CURLOPT_IPRESOLVE => CURL_IPRESOLVE_V4,
]);

for ($asked = $rounds = 0, $running = 1; $running > 0; $rounds++) {
    $context->wait(PATIENCE) or die("a wake-up was lost\n");
    curl_multi_exec($multi, $running);
    while ($query = @stream_socket_recvfrom($nameServer, 512, 0, $peer)) {
        $question = substr($query, 12, strpos($query, "\0", 12) - 12 + 5);
        $address = pack('n3Nn', 0xc00c, 1, 1, 60, 4) . inet_pton('127.0.0.1');
        $answer = substr($query, 0, 2) . pack('n5', 0x8180, 1, 1, 0, 0) . $question . $address;
        $asked++ > 0 && stream_socket_sendto($nameServer, $answer, 0, $peer);
    }
}
say('asked again', $asked > 1);
say('few rounds', $rounds < 50);
say('body', curl_multi_getcontent($transfer));
?>
--EXPECT--
asked again: true
few rounds: true
body: "resolved"
