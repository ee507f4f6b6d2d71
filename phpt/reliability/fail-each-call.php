<?php

// Run by failing-calls.phpt with failing-calls.c preloaded.

// phpcs:disable PSR1.Files.SideEffects
require __DIR__ . '/../inc/handles.php';
require __DIR__ . '/../inc/fixtures.php';

/** A refusal names its cause and changes nothing, so the same call works the next time. */
function retried(callable $call)
{
    try {
        return $call();
    } catch (PollException $refusal) {
        $refusal->getCode() > 0 or exit("no code: $refusal");
        return $call();
    }
}

/** A getter whose system call fails has nothing to tell yet, and tells it the next time. */
function answer(callable $getter)
{
    return retried($getter) ?: retried($getter);
}

/** What a failure keeps a handle from listing, it lists the next time. */
function changed_names(FileWatchHandle $handle): array
{
    return array_column([...retried($handle->getChanges(...)), ...retried($handle->getChanges(...))], 'name');
}

/** Runs the call with descriptor 0 free, as a daemon has it. The extension must leave it so. */
function without_stdin(callable $call)
{
    static $stdin = STDIN;
    fclose($stdin);
    $result = $call();
    @readlink('/proc/self/fd/0') === false or exit("descriptor 0 is taken\n");
    $stdin = fopen('/dev/null', 'r');
    return $result;
}

/** Watches one handle of each kind, makes each ready, and waits until all have been reported. */
function work(PollContext $context, PollWatcher $old, $oldPeer, string $directory): void
{
    [$socket, $peer] = pair();
    [$edgeSocket, $edgePeer] = pair();
    $process = proc_open(['cat'], [['pipe', 'r'], ['pipe', 'w']], $pipes);
    $file = fopen(__FILE__, 'r');
    $inner = retried(fn () => new NotifyHandle());
    $makers = [
        'socket' => fn () => new StreamPollHandle($socket),
        'edge' => fn () => new StreamPollHandle($edgeSocket),
        'pipe' => fn () => new StreamPollHandle($pipes[1]),
        'file' => fn () => new StreamPollHandle($file),
        'wrapper' => fn () => new StreamPollHandle(wrap($edgePeer)),
        'timer' => fn () => new TimerHandle(3_600_000),
        'signal' => fn () => new SignalHandle([SignalHandle::SIGWINCH]),
        'process' => fn () => ProcessHandle::fromProcess($process),
        'notify' => fn () => new NotifyHandle(),
        'directory' => fn () => new FileWatchHandle($directory),
        'entry' => fn () => new FileWatchHandle("$directory/file"),
        'tree' => fn () => new FileWatchHandle($directory, FileWatchHandle::CREATED, true),
        'passed on' => fn () => passing_on($inner),
    ];
    $handles = without_stdin(fn () => array_map('retried', $makers));
    $modes = backend() === PollBackend::Epoll ? ['edge' => POLL_EVENT_ET] : [];
    $add = fn ($name) => retried(
        fn () => $context->add($handles[$name], POLL_EVENT_READ | ($modes[$name] ?? 0), $name),
    );
    $missing = array_map($add, array_combine(array_keys($handles), array_keys($handles))) + ['old' => $old];
    $turn = function (int $timeout) use ($context, $add, &$missing) {
        foreach (retried(fn () => $context->wait($timeout)) as $watcher) {
            $name = $watcher->getData();
            if ($watcher->hasTriggered(POLL_EVENT_ERROR)) {
                // A deferred change has failed, which retires only the watcher that asked for it.
                $name !== 'old' && !$watcher->isActive() or exit("$name has an error\n");
                $missing[$name] = $add($name);
            } else {
                unset($missing[$name]);
                $name === 'old' ? fread($watcher->getHandle()->getStream(), 1) : $watcher->remove();
            }
        }
    };
    $turn(0);
    $turn(0);
    array_map(fn ($stream) => fwrite($stream, 'x'), [$peer, $edgeSocket, $edgePeer, $oldPeer]);
    fclose($pipes[0]);
    posix_kill(getmypid(), SignalHandle::SIGWINCH);
    retried($handles['notify']->notify(...));
    retried($inner->notify(...));
    $handles['timer']->restart(1) or exit("the timer is lost\n");
    touch("$directory/file");
    mkdir("$directory/old/new");
    touch("$directory/old/new/file");
    retried(fn () => print_r($context, true));
    for ($deadline = time() + PATIENCE / 1000; $missing; $turn(50)) {
        time() < $deadline or exit('lost: ' . implode(', ', array_keys($missing)) . "\n");
    }
    answer($handles['signal']->getDelivered(...)) === [SignalHandle::SIGWINCH] or exit("the signal is lost\n");
    foreach (['directory' => 'file', 'entry' => 'file', 'tree' => 'old/new/file'] as $name => $changed) {
        in_array($changed, changed_names($handles[$name])) or exit("the change of the $name is lost\n");
    }
    answer($handles['process']->getExitCode(...)) === 0 or exit("the exit code is lost\n");
    array_map('unlink', ["$directory/file", "$directory/old/new/file"]);
    rmdir("$directory/old/new");
    proc_close($process);
}

/** In a forked child, a handle that cannot be renewed gets the error event, and works when it is added again. */
function work_in_child(PollContext $context, array $handles, string $directory): void
{
    $missing = $handles;
    $turn = function (int $timeout) use ($context, &$missing) {
        foreach (retried(fn () => $context->wait($timeout)) as $watcher) {
            if ($watcher->hasTriggered(POLL_EVENT_ERROR)) {
                retried(fn () => $context->add($watcher->getHandle(), POLL_EVENT_READ, $watcher->getData()));
            } else {
                unset($missing[$watcher->getData()]);
            }
        }
    };
    without_stdin(fn () => [$turn(0), $turn(0)]);
    $missing = $handles;
    send(SignalHandle::SIGWINCH);
    retried($handles['notify']->notify(...));
    touch("$directory/file");
    unlink("$directory/file");
    for ($deadline = time() + PATIENCE / 1000; $missing; $turn(50)) {
        time() < $deadline or exit('lost in a child: ' . implode(', ', array_keys($missing)) . "\n");
    }
}

const ERRNOS = ['EINTR' => 4, 'ENOMEM' => 12, 'EMFILE' => 24, 'ENOSPC' => 28, 'ENOSYS' => 38];

mkdir(($directory = scratch_directory()) . '/old');
register_shutdown_function(function () use (&$errno, &$nth, &$finished) {
    $finished or print "after call $nth failed with errno $errno: " . getenv('FAIL 0 0') . "\n";
});
pcntl_async_signals(true);
pcntl_signal(SIGURG, function () use (&$signals) {
    ++$signals;
});
$failed = [];
foreach (ERRNOS as $errno) {
    for ($nth = 1, $call = true; $call; ++$nth) {
        [$oldSocket, $oldPeer] = pair();
        $old = watch($context = $nth % 2 ? context() : PollContext::forLoop(backend()), $oldSocket, data: 'old');
        $context->wait(0);
        $context->wait(0);
        $signals = 0;
        getenv("FAIL $nth $errno");
        without_stdin(fn () => retried('context'));
        work($context, $old, $oldPeer, $directory);
        $failed[$call = getenv('FAIL 0 0')] = true;
        $signals === (int) (bool) $call or exit("the failure of $call hid a signal\n");
        $descriptors ??= count(scandir('/dev/fd'));
        count(scandir('/dev/fd')) <= $descriptors or exit("a descriptor leaked after $call\n");
    }
}
say('kinds of call that failed are many', count($failed) > 12);
say('a look at a path is among them', (bool) array_intersect_key($failed, array_flip(['statx', 'stat', 'stat64'])));
say('a move off descriptor 0 is among them', isset($failed['fcntl']));

$context = context();
$handles = [
    'socket' => new StreamPollHandle(($pair = ready_pair())[0]),
    'signal' => new SignalHandle([SignalHandle::SIGWINCH]),
    'notify' => new NotifyHandle(),
    'directory' => new FileWatchHandle($directory),
    'tree' => new FileWatchHandle($directory, recursive: true),
];
array_map(fn ($name) => $context->add($handles[$name], POLL_EVENT_READ, $name), array_keys($handles));
$context->wait(0);
foreach (ERRNOS as $errno) {
    for ($nth = 1, $hasFailed = true; $hasFailed; ++$nth) {
        $hasFailed = 1 === reap(in_child(function () use ($context, $handles, $directory, $nth, $errno, &$finished) {
            getenv("FAIL $nth $errno");
            work_in_child($context, $handles, $directory);
            $finished = true;
            exit(getenv('FAIL 0 0') ? 1 : 0);
        }));
    }
    $nth > 10 or exit("the child ended early\n");
}
$finished = true;
