--TEST--
Handles: a process that watches one of each and is idle makes no system call for five seconds
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('curl', 'sockets');
need_linux();
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';
require __DIR__ . '/../inc/curl.php';

putenv('SERVER=' . start_http_server());
putenv('INC=' . __DIR__ . '/../inc');
$trace = scratch_directory() . '/trace';
run_code(<<<'PHP'
    require getenv('INC') . '/curl.php';
    require getenv('INC') . '/sockets.php';
    [$process, $pipe] = held_process();
    $context = context();
    // A file watch hears of deletions beside its directory, which other tests make in the temporary one.
    mkdir($directory = scratch_directory() . '/watched');
    array_map(fn ($handle) => $context->add($handle, POLL_EVENT_READ), idle_handles($process, $directory));
    [$streams, $sockets, $multi] = [pair(), socket_pair(), curl_multi_init()];
    watch($context, $streams[0]);
    watch_socket($context, $sockets[0]);
    $context->add(new CurlPollHandle($multi), POLL_EVENT_READ);
    $transfer = add_transfer($multi, getenv('SERVER') . '/held');
    settle($context, $multi);
    // New watchers reach the kernel's set in their second wait.
    $context->wait(0);
    $context->wait(0);
    file_exists('/idle-begins');
    $ready = $context->wait(5000);
    file_exists('/idle-ends');
    show('ready', $ready);
    release_held(getenv('SERVER'));
    drive($context, $multi);
    say('the transfer was open', curl_multi_getcontent($transfer));
    PHP, ['strace', '-f', '-o', $trace]);

preg_match('~^(\d+) [^\n]*/idle-begins[^\n]*\n(.*)^[^\n]*/idle-ends~ms', file_get_contents($trace), $span);
// The held shell is traced too. Some machines read the clock by a system call, around the wait.
preg_match_all("~^$span[1] +(?!clock_gettime)(\w+)\(~m", $span[2], $calls);
echo implode(', ', $calls[1]), "\n";
?>
--EXPECTF--
ready: []
the transfer was open: "held"
%r(epoll_p?wait2?|p?poll)%r
