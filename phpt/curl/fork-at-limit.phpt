--TEST--
A child that is forked at the descriptor limit drives the transfers
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl', 'pcntl', 'posix');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';

$url = start_http_server();
$context = context();
$multi = curl_multi_init();
$context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
$transfer = add_transfer($multi, "$url/held");
settle($context, $multi);
$release = stream_socket_client(str_replace('http', 'tcp', $url));

posix_setrlimit(POSIX_RLIMIT_NOFILE, 64, 64);
for ($files = []; $file = @fopen(__FILE__, 'r'); $files[] = $file);
say('child', reap(in_child(function () use ($context, $multi, $transfer, $release) {
    expect_quiet('stalled', $context);
    fwrite($release, "GET /release HTTP/1.1\r\n\r\n");
    drive($context, $multi);
    say('body', curl_multi_getcontent($transfer));
})));
?>
--EXPECT--
stalled: quiet
body: "held"
child: 0
