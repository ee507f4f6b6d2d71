--TEST--
A child needs no spare descriptor, and a handle that it cannot renew costs only its own watcher
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('pidfd, eventfd and inotify');
need_extensions('pcntl', 'posix');
need_program('strace');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../file-watch/helpers.php';

$setUp = 'require ' . var_export(__DIR__ . '/../inc/fixtures.php', true) . ';' . <<<'PHP'
    [$process, $pipe] = held_process();
    [$stream, $peer] = pair();
    $number = descriptor_of($pipe);
    $contexts = [context(), context()];
    $handles = ['timer' => new TimerHandle(0)] + idle_handles($process, $directory = scratch_directory()) + [
        'tree' => new FileWatchHandle($directory, FileWatchHandle::CREATED, true),
        'stream' => new StreamPollHandle($stream),
        'numbered' => user_handle(fn () => $number),
    ];
    foreach ($contexts as $context) {
        foreach ($handles as $name => $handle) {
            $events = ['timer' => 0, 'numbered' => POLL_EVENT_WRITE][$name] ?? POLL_EVENT_READ;
            $watchers[$name] = $context->add($handle, $events, $name);
        }
        $context->wait(0);
    }
    $runChild = fn (Closure $child) => reap(in_child(function () use ($child) {
        $child();
        // At the limit, PHP's own shutdown might complain.
        posix_kill(getmypid(), SIGKILL);
    }));
    PHP;

run_limited($setUp . <<<'PHP'
    $files = use_up_descriptors();
    $runChild(function () use ($contexts, $handles, $watchers, $directory, $peer) {
        array_map(fn ($context) => show('at first', $context->wait(0)), $contexts);
        $watchers['timer']->modifyEvents(POLL_EVENT_READ);
        send(SIGUSR1);
        $handles['notify']->notify();
        posix_mkfifo("$directory/fifo", 0600);
        fwrite($peer, 'x');
        array_map(fn ($context) => show('made ready', $context->wait(0)), $contexts);
    });
    $files = null;
    PHP);

// Using up the real limit on inotify instances would starve this user's other programs.
foreach (['inotify_init1' => 3, 'eventfd2' => 2] as $call => $when) {
    echo "without $call\n";
    run_limited($setUp . <<<'PHP'
        // strace counts for each process, so the child uses up as many calls.
        $runChild(function () use ($context, $peer, $directory) {
            $others = [new NotifyHandle()];
            $others[] = new FileWatchHandle($directory, FileWatchHandle::DELETED, true);
            $others[] = new FileWatchHandle($directory, FileWatchHandle::DELETED, true);
            fwrite($peer, 'x');
            show('child', $context->wait(0));
            send(SIGUSR1);
            show('child', $context->wait(0));
        });
        fread($stream, 1);
        touch("$directory/file");
        $handles['notify']->notify();
        show('parent', $context->wait(0));
        PHP, ['strace', '-f', '-o', '/dev/null', '-e', "inject=$call:error=EMFILE:when=$when+"]);
}
?>
--EXPECT--
at first: [numbered=WRITE]
at first: [numbered=WRITE]
made ready: [file=READ, notify=READ, numbered=WRITE, signal=READ, stream=READ, tree=READ]
made ready: [file=READ, notify=READ, numbered=WRITE, signal=READ, stream=READ, timer=READ, tree=READ]
without inotify_init1
child: [file=ERROR, numbered=WRITE, stream=READ, tree=ERROR]
child: [numbered=WRITE, signal=READ, stream=READ]
parent: [file=READ, notify=READ, numbered=WRITE, tree=READ]
without eventfd2
child: [notify=ERROR, numbered=WRITE, stream=READ]
child: [numbered=WRITE, signal=READ, stream=READ]
parent: [file=READ, notify=READ, numbered=WRITE, tree=READ]
