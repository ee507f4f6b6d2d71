--TEST--
A stream that one transfer's callback closes is not written to by another
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';

$listener = stream_socket_server('tcp://127.0.0.1:0');
$url = 'http://' . stream_socket_get_name($listener, false);
$head = "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 5\r\n\r\n";
$counts = new class {
    public int $int = 1;
    public bool $bool = true;
};

foreach (['int', 'bool'] as $type) {
    $context = context();
    $multi = curl_multi_init();
    $context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
    add_transfer($multi, $url, [CURLOPT_FILE => $file = tmpfile()]);
    $download = next_request($multi, $listener);
    add_transfer($multi, $url, [CURLOPT_WRITEFUNCTION => function ($transfer, $bytes) use ($file, $download, $head) {
        fclose($file);
        fwrite($download, "{$head}body\n");
        usleep(20_000);
        return strlen($bytes);
    }]);
    fwrite($canceller = next_request($multi, $listener), "{$head}close");

    set_error_handler(fn (int $level, string $message) => say($type, $message));
    $codes = [];
    while ($counts->$type && $context->wait(PATIENCE)) {
        $codes[] = curl_multi_exec($multi, $counts->$type);
        $codes[] = curl_multi_errno($multi);
    }
    restore_error_handler();
    say('codes', array_unique($codes));
}
?>
--EXPECTF--
int: "%sCURLOPT_FILE resource has gone away%s"
body
codes: [0]
bool: "%sCURLOPT_FILE resource has gone away%s"
body
codes: [0]
