<?php

// Waits beside transfers that have nothing to do.

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';
require __DIR__ . '/../inc/strace.php';

$url = start_http_server();
($context = context())->add(new CurlPollHandle($multi = curl_multi_init()), POLL_EVENT_READ);
$transfers = array_map(fn () => add_transfer($multi, "$url/held"), range(1, 20));
do {
    settle($context, $multi);
} while (min(array_map(fn ($transfer) => curl_getinfo($transfer, CURLINFO_REQUEST_SIZE), $transfers)) === 0);
measure('idle', fn () => count($context->wait(0)));
