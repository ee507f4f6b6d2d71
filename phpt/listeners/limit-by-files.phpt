--TEST--
Files that use up the descriptors make the listeners rest too, except for those that no PollContext watches
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('posix');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/listeners.php';

$sockets = array_map(fn () => listener(), array_flip(['one', 'two', 'unwatched']));
foreach (range(1, 4) as $_) {
    $visitors[] = array_map(fn ($socket) => stream_socket_client($socket[1]), $sockets);
}
['one' => [$one], 'two' => [$two], 'unwatched' => [$unwatched]] = $sockets;
$context = context();
watch($context, $one, data: 'one');
$second = watch($context, $two, data: 'two');
$clients = [accept($one), accept($two)];
posix_setrlimit(POSIX_RLIMIT_NOFILE, 80, posix_getrlimit()['hard openfiles']);
for ($files = []; $file = @fopen('/dev/null', 'r'); $files[] = $file) {
}

for ($reports = 0; $context->wait(0) && $reports < 100; $reports++) {
    array_map('accept', [$one, $two]);
}
say('reports that could not be served', $reports);
expect_quiet('none is free', $context);
array_splice($files, 0, 5);
$second->modifyEvents(POLL_EVENT_READ);
expect_quiet('a few are free', $context);
say('watched, and not', [accept($one), accept($two), (bool) accept($unwatched)]);
say('it finds no client', error_get_last()['message']);
say('a program that waits for a client gets one', (bool) stream_socket_accept($one));

$second->modifyEvents(0);
posix_setrlimit(POSIX_RLIMIT_NOFILE, 200, posix_getrlimit()['hard openfiles']);
show('the limit is raised', $context->wait(PATIENCE));
$second->modifyEvents(POLL_EVENT_READ);
show('the other is resumed', $context->wait(PATIENCE));
?>
--EXPECTF--
poll: process %d is near its limit of 80 open files, so new clients wait. Raise %s
reports that could not be served: 1
none is free: quiet
a few are free: quiet
watched, and not: [false,false,true]
it finds no client: "stream_socket_accept(): Accept failed: %s timed out"
a program that waits for a client gets one: true
the limit is raised: [one=READ]
the other is resumed: [one=READ, two=READ]
