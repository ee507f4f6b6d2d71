<?php

// usage: php run.php PHP-FPM POLL-SO SCRATCH-DIRECTORY
// Sends one php-fpm worker thousands of requests that end in every way, and checks that it neither dies nor grows.

require __DIR__ . '/../check.php';

[, $binary, $library, $scratch] = $argv;
$rounds = 300;
$endings = [
    'return' => 'returned',
    'exit' => 'exited',
    'exit in a destructor' => 'exited',
    'exit in add' => 'exited',
    'exception' => 'Uncaught PollException',
    'fatal error' => 'given up',
    'fatal error in a destructor' => 'given up',
    'fatal error in add' => 'given up',
    'memory limit' => 'Allowed memory size',
    'early timeout' => 'Maximum execution time',
    'persistent, closed' => 'echoed',
    'persistent' => 'echoed',
    'persistent, unwatched' => 'echoed',
    'persistent, fatal error' => 'given up',
];

file_put_contents("$scratch/fpm.conf", <<<CONF
    error_log = "$scratch/fpm.log"
    [test]
    listen = "$scratch/socket"
    pm = static
    pm.max_children = 1
    request_terminate_timeout = 60
    CONF);
$settings = ["extension=$library", 'extension=posix', 'extension=ffi', 'ffi.enable=1', 'html_errors=0'];
// Each request starts a watchdog, and must end it.
$settings[] = 'poll.slow_turn_ms=600000';
$options = array_merge(...array_map(fn ($setting) => ['-d', $setting], $settings));
$fpm = proc_open([$binary, '-n', '-F', '-R', '-y', "$scratch/fpm.conf", ...$options], [], $pipes);
register_shutdown_function(function () use ($fpm, $scratch) {
    proc_terminate($fpm);
    proc_close($fpm);
    readfile("$scratch/fpm.log");
});
for ($tries = 0; $tries < 600 && !file_exists("$scratch/socket"); $tries++) {
    usleep(100_000);
}

// While a request runs, this process is the echo server of its persistent stream.
$listener = stream_socket_server('tcp://127.0.0.1:0');
$port = parse_url(stream_socket_get_name($listener, false), PHP_URL_PORT);
$peers = [];
$connections = 0;
$request = function ($script, $query = []) use ($scratch, $listener, $port, &$peers, &$connections) {
    $client = proc_open(['cgi-fcgi', '-bind', '-connect', "$scratch/socket"], [1 => ['pipe', 'w']], $pipes, null, [
        'REQUEST_METHOD' => 'GET',
        'SCRIPT_FILENAME' => __DIR__ . "/$script",
        'QUERY_STRING' => http_build_query($query + ['port' => $port]),
    ]);
    for ($response = ''; !feof($pipes[1]);) {
        [$readable, $none] = [[$pipes[1], $listener, ...$peers], null];
        stream_select($readable, $none, $none, null);
        foreach ($readable as $stream) {
            if ($stream === $listener) {
                $peer = stream_socket_accept($listener);
                $peers[(int) $peer] = $peer;
                $connections++;
            } elseif ($stream === $pipes[1]) {
                $response .= fread($stream, 8192);
            } elseif (!fwrite($stream, fread($stream, 8192))) {
                unset($peers[(int) $stream]);
            }
        }
    }
    proc_close($client);
    return explode("\r\n\r\n", $response, 2)[1] ?? "no response: $response";
};

$worker = json_decode($request('usage.php'), flags: JSON_THROW_ON_ERROR)->worker;
$requests = 0;
$play = function ($rounds) use ($request, $endings, $worker, &$requests) {
    for ($round = 0; $round < $rounds; $round++) {
        $backend = ['epoll', 'poll'][$round % 2];
        foreach (($round < 2 ? ['timeout' => 'Maximum execution time'] : []) + $endings as $ending => $text) {
            $body = $request('request.php', compact('backend', 'ending'));
            $expected = "/^worker $worker\n.*$text.*\nshut down\n$/s";
            same(1, preg_match($expected, $body), "$ending on $backend gave:\n$body\nmatches");
            $requests++;
        }
    }
    return json_decode($request('usage.php'), flags: JSON_THROW_ON_ERROR);
};

$warmUp = 20;
$before = $play($warmUp);
$after = $play($rounds);
printf("%d requests\nwarm:  %s\nafter: %s\n", $requests, json_encode($before), json_encode($after));
same($warmUp + $rounds + 1, $connections, 'connections of the persistent stream, closed once a round');
same($before->descriptors, $after->descriptors, 'descriptors');
// malloc's smallest block is 32 bytes, so one lost block in each round is past this limit.
same(true, $after->heap - $before->heap < $rounds * 32, 'the heap stays flat');
same(true, $after->resident - $before->resident < 1 << 20, 'resident memory stays flat');
