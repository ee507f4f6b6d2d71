--TEST--
The soft limit is raised once, for a context or a select near it, unless somebody has chosen it
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix', 'sockets');
need_descriptors(400);
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

posix_setrlimit(POSIX_RLIMIT_NOFILE, 100, 400);
$context = 'new PollContext();';
$crowd = fn (int $count) => "\$all = array_map(fn () => stream_socket_pair(1, 1, 0), range(1, $count / 2));"
    . '$read = end($all);';
$select = 'stream_select($read, $none, $none, 0);';
$set = fn (string $arguments) => "@posix_setrlimit($arguments);";
$cases = [
    'nothing' => $crowd(60),
    'a context' => $context,
    'one for a loop' => 'PollContext::forLoop();',
    "one of PHP 8.6's" => 'new Io\Poll\Context();',
    'one with no descriptor left' => 'while ($all[] = @fopen("/dev/null", "r"));' . $context,
    'a select in the lower half' => $crowd(20) . $select,
    'a select in the upper half' => $crowd(60) . $select,
    'with a stream that has to be cast' => $crowd(60) . '$read = [fopen("php://temp", "r+")];' . $select,
    'of sockets' => $crowd(60) . '$read = [socket_import_stream($read[0])]; socket_select($read, $none, $none, 0);',
    'set by the script' => $set('POSIX_RLIMIT_NOFILE, 110, 400') . $context . $crowd(60) . $select,
    'to what it was' => $set('POSIX_RLIMIT_NOFILE, 100, 400') . $context,
    'by name and as text' => $set('hard_limit: 400, soft_limit: "100", resource: "" . POSIX_RLIMIT_NOFILE') . $context,
    'in vain' => "try { {$set('POSIX_RLIMIT_NOFILE, 500, 400')} } catch (ValueError) {}" . $context,
    'another limit' => $set('POSIX_RLIMIT_CORE, 0, 0') . $context,
    'lowered afterwards' => $context . $set('POSIX_RLIMIT_NOFILE, 100, 400') . $context . $crowd(60) . $select,
    'set before a fork' => $set('POSIX_RLIMIT_NOFILE, 100, 400') . 'pcntl_fork() && exit;' . $context,
    'in a forked child' => 'pcntl_fork() && exit;' . $context,
    'turned off' => 'ini_set("poll.raise_descriptor_limit", "0");' . $context . $crowd(60) . $select,
    'and on again' => "ini_set('poll.raise_descriptor_limit', '0'); $context ini_restore('poll.raise_descriptor_limit');"
        . $context,
];
$limit = function (string $code, string ...$options) {
    [$process, , $output] = start_php(...[...$options, '-r', $code . 'echo posix_getrlimit()["soft openfiles"];']);
    return stream_get_contents($output);
};
foreach ($cases as $name => $code) {
    echo "$name: {$limit($code)}\n";
}
echo 'off in php.ini: ', $limit($context, '-d', 'poll.raise_descriptor_limit=0'), "\n";
?>
--EXPECT--
nothing: 100
a context: 400
one for a loop: 400
one of PHP 8.6's: 400
one with no descriptor left: 400
a select in the lower half: 100
a select in the upper half: 400
with a stream that has to be cast: 400
of sockets: 400
set by the script: 110
to what it was: 100
by name and as text: 100
in vain: 400
another limit: 400
lowered afterwards: 100
set before a fork: 100
in a forked child: 400
turned off: 100
and on again: 400
off in php.ini: 100
