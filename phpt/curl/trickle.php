<?php

// Receives 50 bytes, one at a time, beside idle transfers. It marks that span for strace.
// usage: php trickle.php handle|select IDLE-TRANSFERS

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';

[, $mode, $idle] = $argv;
$chunks = 50;
$multi = curl_multi_init();
$context = new PollContext();
$mode === 'handle' && $context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
$wait = fn (int $limit) => $mode === 'handle' ? $context->wait($limit) : curl_multi_select($multi, $limit / 1000);

$listener = stream_socket_server('tcp://127.0.0.1:0');
for ($servers = []; count($servers) <= $idle; $servers[] = stream_socket_accept($listener)) {
    $transfer = add_transfer($multi, 'http://' . stream_socket_get_name($listener, false));
    do {
        curl_multi_exec($multi, $running);
    } while (curl_getinfo($transfer, CURLINFO_REQUEST_SIZE) === 0);
}
fwrite($server = end($servers), "HTTP/1.1 200 OK\r\n\r\n");
usleep(300_000);
curl_multi_exec($multi, $running);

file_exists('/begin');
for ($chunk = 0; $chunk < $chunks; $chunk++) {
    // As in a real trickle, the wait starts before the byte is there.
    $wait(0);
    fwrite($server, 'x');
    $wait(PATIENCE);
    curl_multi_exec($multi, $running);
}
file_exists('/end');
echo "$mode: ", strlen(curl_multi_getcontent($transfer)), " bytes\n";
