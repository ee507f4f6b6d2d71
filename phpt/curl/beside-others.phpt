--TEST--
A multi handle with many sockets gets its turn under a limit, and is heard after many waits for others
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
$handle = $context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
array_map(fn () => add_transfer($multi, "$url/held"), range(1, 10));
settle($context, $multi);

$pairs = array_map(fn () => ready_pair(), range(1, 3));
array_map(fn ($pair) => watch($context, $pair[0]), $pairs);
foreach ([0, 100] as $waitsBefore) {
    $listener = stream_socket_server('tcp://127.0.0.1:0');
    $transfer = add_transfer($multi, 'http://' . stream_socket_get_name($listener, false));
    for ($until = hrtime(true) + 400e6; hrtime(true) < $until || !curl_getinfo($transfer, CURLINFO_REQUEST_SIZE);) {
        usleep(10_000);
        curl_multi_exec($multi, $running);
    }
    for ($index = 0; $index < $waitsBefore; $index++) {
        $context->wait(0);
    }
    fwrite($server = stream_socket_accept($listener), "HTTP/1.1 200 OK\r\n");
    usleep(20_000);
    $turns = array_map(fn () => $context->wait(0, 1), range(1, 12));
    say("turns after $waitsBefore waits", count(array_keys($turns, [$handle], true)) >= 2);
}
?>
--EXPECT--
turns after 0 waits: true
turns after 100 waits: true
