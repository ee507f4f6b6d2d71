--TEST--
An interrupted Io\Poll wait throws, and the signal's handler runs too
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl');
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = io_poll_context();
$context->add(new StreamPollHandle(($pair = pair())[0]), [Io\Poll\Event::Read]);
pcntl_signal(SIGUSR1, function () use (&$runs) {
    $runs++;
});
// Signals keep coming, as one may be too early for the wait.
$sender = proc_open('while kill -USR1 ' . getmypid() . '; do sleep 0.1; done', [], $pipes);

foreach (['asynchronous' => true, 'dispatched' => false] as $label => $isAsynchronous) {
    pcntl_async_signals($isAsynchronous);
    for ($handled = 0, $round = 0; $round < 3; $round++) {
        pcntl_signal_dispatch();
        $runs = 0;
        try {
            $context->wait(Time\Duration::fromMilliseconds(PATIENCE));
        } catch (Io\Poll\FailedPollWaitException $thrown) {
            $isAsynchronous or pcntl_signal_dispatch();
            $handled += (int) ($runs > 0 && $thrown->getCode() === $thrown::ERROR_INTERRUPTED);
        }
    }
    say($label, $handled);
}
proc_terminate($sender);
proc_close($sender);
?>
--EXPECT--
asynchronous: 3
dispatched: 3
