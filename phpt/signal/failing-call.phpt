--TEST--
A signal that comes during a call that throws reaches its pcntl handler, which may do anything
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_extensions('pcntl');
need_program('strace');
need_no_valgrind();
PHP_VERSION_ID < 80600 or die('skip PHP 8.6 keeps such signals itself');
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

/** Runs the code in a PHP in which the first of these system calls fails, and brings a signal. */
function run_struck(string $calls, string $code, string $handler = '$ran = true;'): void
{
    $program = <<<'PHP'
        pcntl_async_signals(true);
        pcntl_signal(SIGUSR1, function () use (&$ran, &$object, &$directory) { %s });
        $handle = new StreamPollHandle(($pair = pair())[0]);
        $directory = getenv('WATCHED');
        try {
            %s;
        } catch (Throwable $thrown) {
            say($thrown::class, $ran);
        }
        PHP;
    $strace = ['strace', '-o', '/dev/null', '-e', "inject=$calls:error=ENOMEM:signal=SIGUSR1:when=1"];
    run_code(sprintf($program, $handler, $code), $strace);
}

putenv('WATCHED=' . scratch_directory());
$waits = '?epoll_wait,?epoll_pwait,?epoll_pwait2';
run_struck('epoll_create1', 'new PollContext()');
run_struck('epoll_create1', 'PollContext::forLoop()');
run_struck('epoll_ctl', '(new PollContext())->add($handle, POLL_EVENT_READ | POLL_EVENT_ET)');
run_struck('epoll_ctl', '($context = new PollContext())->add($handle, 0)->modifyEvents(POLL_EVENT_READ | POLL_EVENT_ET)');
run_struck($waits, '(new PollContext())->wait(0)');
run_struck('pipe2', 'new SignalHandle([SIGTERM])');
run_struck('eventfd2', 'new NotifyHandle()');
run_struck('inotify_add_watch', 'new FileWatchHandle($directory)');
run_struck('inotify_add_watch', 'new FileWatchHandle($directory, recursive: true)');
run_struck('epoll_create1', 'new Io\Poll\Context()');
run_struck('epoll_ctl', '(new Io\Poll\Context())->add($handle, [Io\Poll\Event::Read, Io\Poll\Event::EdgeTriggered])');
run_struck($waits, '(new Io\Poll\Context())->wait(Time\Duration::fromSeconds(0))');

echo "The handler throws, exits, and uses the object:\n";
run_struck($waits, '(new PollContext())->wait(0)', '$ran = true; throw new LogicException();');
run_struck($waits, '(new PollContext())->wait(0)', 'exit(3);');
run_struck($waits, '($object = new PollContext())->wait(0)', '$ran = $object->wait(0); $object = null;');
$constructors = ['pipe2' => 'Signal', 'eventfd2' => 'Notify', 'inotify_add_watch' => 'FileWatch'];
foreach ($constructors as $call => $kind) {
    // The failed constructor's object is within reach, in the handler's backtrace.
    $arguments = ['Signal' => '[SIGTERM]', 'Notify' => '', 'FileWatch' => '$directory'][$kind];
    run_struck($call, "new {$kind}Handle($arguments)", <<<PHP
        \$object = debug_backtrace()[1]['object'];
        print_r(\$object, true);
        \$object->__construct($arguments);
        \$ran = context()->add(\$object, POLL_EVENT_READ)->getHandle() === \$object;
        PHP);
}
?>
--EXPECT--
PollException: true
PollException: true
PollException: true
PollException: true
PollException: true
PollException: true
PollException: true
PollException: true
PollException: true
Io\Poll\FailedContextInitializationException: true
Io\Poll\FailedHandleAddException: true
Io\Poll\FailedPollWaitException: true
The handler throws, exits, and uses the object:
LogicException: true
ended by 3
PollException: []
PollException: true
PollException: true
PollException: true
