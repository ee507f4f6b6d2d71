--TEST--
A readable socket that libcurl has no use for does not make the loop spin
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

$path = sys_get_temp_dir() . '/poll-curl-' . getmypid();
$listeners = ['TCP' => stream_socket_server('tcp://127.0.0.1:0'), 'Unix' => stream_socket_server("unix://$path")];
$start = function (string $kind) use ($context, $multi, $listeners, $path): array {
    $address = stream_socket_get_name($listeners['TCP'], false);
    $options = $kind === 'Unix' ? [CURLOPT_UNIX_SOCKET_PATH => $path] : [];
    // libcurl 8.23 would first send its request on the last connection, which is closed.
    $transfer = add_transfer($multi, "http://$address/", $options + [CURLOPT_FRESH_CONNECT => true]);
    do {
        $context->wait(PATIENCE) or die("a wake-up was lost\n");
        curl_multi_exec($multi, $running);
    } while (curl_getinfo($transfer, CURLINFO_REQUEST_SIZE) === 0);
    fread($server = stream_socket_accept($listeners[$kind]), 8192);
    return [$transfer, $server];
};
$head = fn (int $length) => "HTTP/1.1 200 OK\r\nContent-Length: $length\r\n\r\n";

foreach (['TCP', 'Unix'] as $kind) {
    [$transfer, $server] = $start($kind);
    fwrite($server, $head(2) . 'a');
    settle($context, $multi);
    curl_pause($transfer, CURLPAUSE_ALL);
    fwrite($server, 'b');
    fclose($server);
    settle($context, $multi);
    $other = add_transfer($multi, "$url/slow/100/other", [CURLOPT_FORBID_REUSE => true]);
    say("$kind, beside a paused one", [drive($context, $multi, 1) < 60, curl_multi_getcontent($other)]);
    curl_pause($transfer, CURLPAUSE_CONT);
    drive($context, $multi);
    say("$kind, resumed", curl_multi_getcontent($transfer));
}

foreach (['a hang-up' => '', 'more bytes' => 'goodbye'] as $label => $lastWords) {
    [$transfer, $server] = $start('TCP');
    settle($context, $multi);
    fwrite($server, $head(4) . 'done');
    drive($context, $multi);
    fwrite($server, $lastWords);
    fclose($server);
    settle($context, $multi);
    say("$label after the end", curl_multi_getcontent($transfer));
}
unlink($path);
?>
--EXPECT--
TCP, beside a paused one: [true,"other"]
TCP, resumed: "ab"
Unix, beside a paused one: [true,"other"]
Unix, resumed: "ab"
a hang-up after the end: "done"
more bytes after the end: "done"
