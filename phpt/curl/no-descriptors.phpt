--TEST--
When the kernel refuses the sockets of a multi handle, its transfers go on without spinning
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl', 'posix');
need_linux();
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

// A limit below every number in use leaves no way to open another set.
['soft openfiles' => $soft, 'hard openfiles' => $hard] = posix_getrlimit();
$hard = $hard === 'unlimited' ? POSIX_RLIMIT_INFINITY : $hard;
posix_setrlimit(POSIX_RLIMIT_NOFILE, 3, $hard);
$took = elapsed(function () use ($context, $multi) {
    for ($round = 0; $round < 10; $round++) {
        curl_multi_exec($multi, $running);
        $context->wait(PATIENCE) or die('a wake-up was lost');
    }
});
say('paced', $took >= 100);
posix_setrlimit(POSIX_RLIMIT_NOFILE, $soft, $hard);
settle($context, $multi);
release_held($url);
drive($context, $multi);
say('body', curl_multi_getcontent($transfer));

// The same limit makes poll(2) refuse a longer list.
$listener = stream_socket_server('tcp://127.0.0.1:0');
array_map(fn () => add_transfer($multi, 'http://' . stream_socket_get_name($listener, false)), range(1, 8));
settle($context, $multi);
posix_setrlimit(POSIX_RLIMIT_NOFILE, 3, $hard);
$took = elapsed(function () use ($context, $multi) {
    for ($round = 0; $round < 10; $round++) {
        curl_multi_exec($multi, $running);
        $context->wait(PATIENCE) or die('a wake-up was lost');
    }
});
say('many are paced', $took >= 100);
?>
--EXPECT--
paced: true
body: "held"
many are paced: true
