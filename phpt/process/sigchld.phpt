--TEST--
ProcessHandle: SIGCHLD and the exit status are left to the program, and a stop is not an end
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix');
need_linux('SIGCHLD for a child that continues');
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

[$mine, $theirs] = tcp_pair();
$pid = in_child(function () use ($theirs) {
    send(SIGSTOP);
    fread($theirs, 1);
    exit(7);
});
$context = context();
$context->add($handle = new ProcessHandle($pid), POLL_EVENT_READ);
say('pid', $handle->getPid() === $pid);
pcntl_waitpid($pid, $status, WUNTRACED);
show('stopped', $context->wait(20));
$seen = 0;
pcntl_signal(SIGCHLD, function ($signal, $info) use (&$seen) {
    $seen += (int) ($info['code'] === CLD_EXITED);
});
// Had the signal for the continuation not been taken yet, the system would merge the next into it.
$context->add($signals = new SignalHandle([SIGCHLD]), 0);
$signals->getDelivered();
send(SIGCONT, $pid);
while (!$signals->getDelivered()) {
    usleep(1000);
}
fwrite($mine, 'x');
show('exited', await($context));
say('exit code', [$handle->getExitCode(), reap($pid)]);
pcntl_signal_dispatch();
say('handler calls for the exit', $seen);
?>
--EXPECT--
pid: true
stopped: []
exited: [READ]
exit code: [7,7]
handler calls for the exit: 1
