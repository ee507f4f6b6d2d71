--TEST--
The echo server outlasts a shortage of descriptors
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';
need_extensions('posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

file_put_contents($limit = __DIR__ . '/limit.inc', '<?php posix_setrlimit(POSIX_RLIMIT_NOFILE, 20, 20);');
[$address] = start_echo_server('-d', "auto_prepend_file=$limit");
unlink($limit);

$clients = array_map(fn () => stream_socket_client("tcp://$address"), range(1, 40));
$answered = 0;
foreach ($clients as $number => $client) {
    fwrite($client, "$number\n");
    $answered += (int) (fgets($client) === "$number\n");
    fclose($client);
}
say('answered', $answered);
?>
--EXPECTF--
answered: 40
the server still runs: true
poll: process %d is near its limit of 20 open files, so new clients wait. %s
