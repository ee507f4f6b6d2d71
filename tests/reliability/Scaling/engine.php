<?php

// The cases of scaling.php for contexts and handles. Each step does something as often as there are watchers.

$repeat = fn (int $count, Closure $call) => array_map($call, range(0, $count - 1));
$sockets = fn (int $count) => array_merge(...$repeat($count / 2, fn () => pair()));
$streamHandles = fn (array $streams) => array_map(fn ($stream) => new StreamPollHandle($stream), $streams);

/** The steps that every kind of handle has. `$make` gives idle handles, and `$ready` makes them ready. */
$life = fn ($make, $ready, $waitsIdle = true) => function ($size, $step) use ($make, $ready, $waitsIdle, $repeat) {
    $context = context();
    $handles = $step('make', fn () => $make($size));
    $addAll = fn () => array_map(fn ($handle) => $context->add($handle, POLL_EVENT_READ), $handles);
    $watchers = $step('add and wait', fn () => [$addAll(), $context->wait(0), $context->wait(0)])[0];
    if ($waitsIdle) {
        $step('idle waits', fn () => $repeat($size, fn () => $context->wait(0)));
        $step('count', fn () => $repeat($size, fn () => count($context)));
    }
    $step('add and remove a timer', fn () => $repeat($size, function () use ($context) {
        $context->add(new TimerHandle(9000), POLL_EVENT_READ)->remove();
    }));
    $step('dump', fn () => dump($context));
    reap(in_child(fn () => $step('first wait after a fork', fn () => $context->wait(0)))) === 0 or exit(1);
    $step('modify to one-shots', fn () => array_map(
        fn ($watcher) => $watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_ONESHOT),
        $watchers,
    ));
    $step('make ready', fn () => $ready($handles));
    if ($waitsIdle) {
        $step('drain one at a time', fn () => array_map(fn () => $context->wait(0, 1) or exit(1), $handles));
    }
    array_map(fn ($watcher) => $watcher->remove(), $watchers);
    $watchers = $addAll();
    $step('one wait for all', fn () => count($context->wait(0)) === count($handles) or exit(1));
    $step('remove', fn () => [array_map(fn ($watcher) => $watcher->remove(), $watchers), $context->wait(0)]);
    $addAll();
    $step('free', function () use (&$context, &$handles, &$watchers, &$addAll) {
        $context = $handles = $watchers = $addAll = null;
    });
};
$write = fn (array $handles) => array_map(fn ($handle) => fwrite($handle->getStream(), 'x'), $handles);
$directory = scratch_directory();
$directories = function (int $count) use ($directory, $repeat): array {
    $paths = $repeat($count, fn ($index) => "$directory/$count/" . intdiv($index, 100) . "/$index");
    array_map(fn ($path) => is_dir($path) || mkdir($path, recursive: true), $paths);
    return $paths;
};
$creations = fn (string $path) => new FileWatchHandle($path, FileWatchHandle::CREATED);
$idleTimeout = fn () => mt_rand(3_600_000, 7_200_000);
$touch = fn (string $path) => touch($path) && unlink($path);

return [
    'sockets' => $life(fn ($size) => $streamHandles($sockets($size)), $write),
    // Each wait asks every user wrapper, as stream_select() does.
    'wrappers' => $life(fn ($size) => $streamHandles(array_map('wrap', $sockets($size))), $write, false),
    'timers' => $life(
        fn ($size) => $repeat($size, fn () => new TimerHandle($idleTimeout())),
        fn ($timers) => array_map(fn ($timer) => $timer->restart(0), $timers),
    ),
    'notifications' => $life(
        fn ($size) => $repeat($size, fn () => new NotifyHandle()),
        fn ($handles) => array_map(fn ($handle) => NotifyHandle::notifyToken($handle->getToken()), $handles),
    ),
    // Half as many, since each takes two descriptors.
    'signals' => $life(
        fn ($size) => $repeat($size / 2, fn () => new SignalHandle([SignalHandle::SIGWINCH])),
        fn () => send(SignalHandle::SIGWINCH),
    ),
    'watched directories' => $life(
        fn ($size) => array_map($creations, $directories($size)),
        fn ($handles) => array_map(fn ($handle) => $touch($handle->__debugInfo()['path'] . '/file'), $handles),
    ),
    'watched names in one directory' => $life(
        fn ($size) => $repeat($size, fn ($index) => $creations("$directory/f$index")),
        fn ($handles) => array_map(fn ($handle) => $touch($handle->__debugInfo()['path']), $handles),
    ),
    'regular files' => function (int $size, Closure $step) use ($repeat) {
        [$context, $files] = [context(), $repeat($size, fn () => fopen(__FILE__, 'r'))];
        $step('add', fn () => array_map(fn ($file) => watch($context, $file), $files));
        $step('serve one at a time', fn () => $repeat($size, fn () => $context->wait(0, 1)));
        $step('close', fn () => [array_map('fclose', $files), $context->wait(0)]);
    },
    'numbered pipes and eventfds' => function (int $size, Closure $step) use ($repeat) {
        [$context, $handles] = [context(), $repeat($size, fn () => passing_on(new NotifyHandle()))];
        $watchers = $step('add', fn () => array_map(fn ($handle) => $context->add($handle, POLL_EVENT_READ), $handles));
        $step('idle waits', fn () => $repeat($size, fn () => $context->wait(0)));
        $step('remove', fn () => array_map(fn ($watcher) => $watcher->remove(), $watchers));
    },
    "a loop's context" => function (int $size, Closure $step) use ($repeat, $sockets) {
        [$context, $streams] = [PollContext::forLoop(backend()), $sockets($size)];
        $addAll = fn () => array_map(fn ($stream) => watch($context, $stream, 0), $streams);
        $step('add', $addAll);
        $watchers = $step('add again', $addAll);
        $step('remove the second', fn () => array_map(fn ($watcher) => $watcher->remove(), $watchers));
        $step('close', fn () => array_map('fclose', $streams));
        $step('hear of one close at a time', fn () => $repeat($size, fn () => $context->wait(0, 1) or exit(1)));
    },
    'idle timeouts' => function (int $size, Closure $step) use ($repeat, $idleTimeout) {
        [$context, $timers] = [context(), $repeat($size, fn () => new TimerHandle($idleTimeout(), true))];
        $watchers = array_map(fn ($timer) => $context->add($timer, POLL_EVENT_READ), $timers);
        $context->wait(0);
        $step('restart and wait', fn () => array_map(fn ($timer) => [$timer->restart(), $context->wait(0)], $timers));
        $step('cancel and wait', fn () => array_map(fn ($one) => [$one->remove(), $context->wait(0)], $watchers));
    },
    'a tree' => function (int $size, Closure $step) use ($repeat, $directory, $directories, $touch) {
        [$context, $paths] = [context(), $directories($size)];
        $tree = $step('open', fn () => new FileWatchHandle("$directory/$size", FileWatchHandle::CREATED, true));
        $context->add($tree, POLL_EVENT_READ);
        $step('idle waits', fn () => $repeat($size, fn () => $context->wait(0)));
        $change = fn ($path) => [$touch("$path/file"), $context->wait(0), $tree->getChanges() or exit(1)];
        $step('one change at a time', fn () => array_map($change, $paths));
        reap(in_child(fn () => $step('first wait after a fork', fn () => $context->wait(0)))) === 0 or exit(1);
        $step('delete', fn () => [array_map('rmdir', $paths), $tree->getChanges()]);
    },
];
