--TEST--
On poll, a descriptor limit below the number of watchers is named as the cause, and nothing is lost
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_linux('limit on the length of a poll(2) list');
need_backend(PollBackend::Poll);
need_extensions('posix');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';

$context = context();
$pairs = array_map(fn () => ready_pair(), range(1, 20));
array_map(fn ($pair) => watch($context, $pair[0]), $pairs);
['soft openfiles' => $soft, 'hard openfiles' => $hard] = posix_getrlimit();
posix_setrlimit(POSIX_RLIMIT_NOFILE, 10, $hard);
try {
    $context->wait(0);
} catch (PollException $refusal) {
    echo $refusal->getCode(), ' ', $refusal->getMessage(), "\n";
}
posix_setrlimit(POSIX_RLIMIT_NOFILE, $soft, $hard);
say('ready', count($context->wait(0)));
?>
--EXPECT--
3 Cannot wait: there are more watchers than `ulimit -n`; raise it
ready: 20
