<?php

// A server with more clients than descriptors. usage: full-server.php TRANSPORT TYPE STYLE LIMIT

// phpcs:disable PSR1.Files.SideEffects
require __DIR__ . '/../inc/listeners.php';

[, $transport, $type, $style, $limit] = $argv;
ini_set('error_log', $log = scratch_directory() . '/log');
set_error_handler(fn ($level, $message) => str_contains($message, 'timed out') || print "$message\n");
[$listener, $address] = listener($transport, $type);
[$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$crowd = background(function () use ($address, $far, $limit) {
    $open = array_map(fn () => stream_socket_client($address), range(1, $limit + 60));
    fwrite($far, 'x');
    sleep(3600);
});
fread($near, 1);

$context = context();
posix_setrlimit(POSIX_RLIMIT_NOFILE, (int) $limit, (int) $limit);
$flags = ['edge' => POLL_EVENT_ET, 'one-shot' => POLL_EVENT_ONESHOT][$style] ?? 0;
$context->add(handle_of($listener), POLL_EVENT_READ | $flags, 'listener');
$clients = [];

/** Serves until a wait of this length finds nothing. */
$serve = function (int $timeout) use ($context, $listener, $style, $flags, &$clients) {
    for (; $context->wait($timeout); $timeout = 0) {
        for ($count = 0; ($count === 0 || $style !== 'once') && $client = accept($listener); $count++) {
            $clients[] = $client;
        }
        $count or exit("a report had no client\n");
        if ($listener instanceof Socket && $style !== 'once' && socket_last_error() !== SOCKET_EAGAIN) {
            exit('the last error is ' . socket_last_error());
        }
        $style === 'one-shot' && $context->add(handle_of($listener), POLL_EVENT_READ | $flags, 'listener');
    }
};

function free_descriptors(): int
{
    set_error_handler(fn () => true);
    for ($open = []; $file = fopen('/dev/null', 'r'); $open[] = $file) {
    }
    restore_error_handler();
    return count($open);
}

$serve(PATIENCE);
$free = [free_descriptors()];
expect_quiet("$transport $type, $style", $context);

$served = watch($context, $near);
fwrite($far, 'x');
$context->wait(PATIENCE) === [$served] or exit("a connection is not served\n");
$served->remove();

// The reserve must not wear away, wherever the gaps are.
foreach ([1, 20, 5, 20] as $count) {
    array_splice($clients, 0, $count);
    $serve(PATIENCE);
    $free[] = free_descriptors();
}
$entries = preg_grep("/limit of $limit open files.*ulimit -n/", file($log));
say('free, and lines of the log', [array_values(array_unique($free)), count($entries), count(file($log))]);
$clients = [];
end_all($crowd);
