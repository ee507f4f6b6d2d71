<?php

// For the tests of CurlPollHandle.

/** Starts phpt/curl/server.php until this script ends, and returns its URL. */
function start_http_server(): string
{
    $command = [PHP_BINARY, '-n', __DIR__ . '/../curl/server.php'];
    $process = proc_open($command, [['pipe', 'r'], ['pipe', 'w']], $pipes);
    $owner = getmypid();
    register_shutdown_function(function () use ($process, $pipes, $owner) {
        if (getmypid() === $owner) {
            fwrite($pipes[0], "stop\n");
            proc_close($process);
        }
    });
    return 'http://' . trim(fgets($pipes[1]));
}

function add_transfer(CurlMultiHandle $multi, string $url, array $options = []): CurlHandle
{
    $transfer = curl_init($url);
    curl_setopt_array($transfer, array_replace([CURLOPT_RETURNTRANSFER => true, CURLOPT_PROXY => ''], $options));
    curl_multi_add_handle($multi, $transfer);
    return $transfer;
}

/** Calls curl_multi_exec() only when the context says so, until only $left transfers run. Returns how often. */
function drive(PollContext $context, CurlMultiHandle $multi, int $left = 0): int
{
    $rounds = 0;
    do {
        $context->wait(PATIENCE) or die("a wake-up was lost\n");
        curl_multi_exec($multi, $running);
        $rounds++;
    } while ($running > $left);
    return $rounds;
}

/** Works until the handle has been quiet for 400 ms, which outlasts libcurl's timers for connecting. */
function settle(PollContext $context, CurlMultiHandle $multi): void
{
    for ($rounds = 0; $context->wait(400); $rounds++) {
        $rounds < 100 or die("it never settles\n");
        curl_multi_exec($multi, $running);
    }
}

/** Runs the transfers until one has sent its request, and returns the server's end of its connection. */
function next_request(CurlMultiHandle $multi, $listener)
{
    for ($client = false; !$client || fread($client, 8192) === ''; usleep(1000)) {
        curl_multi_exec($multi, $running);
        $client = $client ?: @stream_socket_accept($listener, 0);
        $client && stream_set_blocking($client, false);
    }
    return $client;
}

/** Has the server answer the requests for /held. */
function release_held(string $url): void
{
    file_get_contents("$url/release");
}
