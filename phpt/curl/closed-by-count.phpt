--TEST--
A stream that is closed by the destructor of what $still_running held is not written to
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl');
curl_version()['version_number'] < 0x080800 or die('skip only an older libcurl takes several passes');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';
require __DIR__ . '/../inc/curl.php';

$listener = stream_socket_server('tcp://127.0.0.1:0');
$url = 'http://' . stream_socket_get_name($listener, false);
$head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 5\r\n\r\n";
$context = context();
$multi = curl_multi_init();
$context->add(new CurlPollHandle($multi), POLL_EVENT_READ);

add_transfer($multi, $url, [CURLOPT_FILE => $file = tmpfile()]);
$download = next_request($multi, $listener);
$close = function () use ($file, $download, $head) {
    fclose($file);
    fwrite($download, "{$head}body\n");
    usleep(20_000);
};
add_transfer($multi, $url, [CURLOPT_WRITEFUNCTION => function ($transfer, $bytes) use (&$running, $close) {
    $running = on_destruct($close);
    return strlen($bytes);
}]);
fwrite($canceller = next_request($multi, $listener), "{$head}close");

set_error_handler(fn (int $level, string $message) => say('warning', $message));
for ($running = 1; $running && $context->wait(PATIENCE);) {
    curl_multi_exec($multi, $running);
}
?>
--EXPECTF--
warning: "%sCURLOPT_FILE resource has gone away%s"
body
