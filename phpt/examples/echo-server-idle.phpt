--TEST--
The echo server drops a silent client, and keeps one whose data comes together with its deadline
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';
need_extensions('pcntl');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

run_php(example('echo-server'), '127.0.0.1:0', 'soon');

[$server, , $output] = start_php(example('echo-server'), '127.0.0.1:0', '1');
$address = explode(' ', fgets($output))[2];
$clients = [$silent, $talker, $leaver] = array_map(fn () => stream_socket_client("tcp://$address"), range(1, 3));
array_map(fn ($client) => fwrite($client, "hello\n"), $clients);
say('greeted', array_map('fgets', $clients) === array_fill(0, 3, "hello\n"));

// The server sleeps through all three deadlines, so its next batch has them with what happened meanwhile.
proc_terminate($server, SIGSTOP);
usleep(1_100_000);
fwrite($talker, "just in time\n");
fclose($leaver);
$resumed = hrtime(true);
proc_terminate($server, SIGCONT);

say('the silent one is dropped', stream_get_contents($silent) === '' && feof($silent));
say('the talker is answered', stream_get_contents($talker));
say('and dropped only a whole timeout later', feof($talker) && hrtime(true) - $resumed >= 1e9);
say('the server still runs', proc_get_status($server)['running']);
proc_terminate($server, SIGKILL);
echo stream_get_contents($output);
?>
--EXPECT--
The idle timeout must be a number of seconds, from 0.001 to 1e9
exit code: 2
greeted: true
the silent one is dropped: true
the talker is answered: "just in time\n"
and dropped only a whole timeout later: true
the server still runs: true
