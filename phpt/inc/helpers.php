<?php

// What most tests need. scripts/phpt sets POLL_BACKEND, and every PHP that a test starts has the extension.

// A deadline in milliseconds for something that must happen, long enough for a busy machine.
const PATIENCE = 20000;

function backend(): PollBackend
{
    return PollBackend::from(getenv('POLL_BACKEND') ?: 'auto');
}

function context(): PollContext
{
    return new PollContext(backend());
}

function io_poll_context(): Io\Poll\Context
{
    return new Io\Poll\Context(constant('Io\Poll\Backend::' . backend()->name));
}

/** Two connected, non-blocking sockets. */
function pair(): array
{
    $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    stream_set_blocking($pair[0], false);
    stream_set_blocking($pair[1], false);
    return $pair;
}

/** As pair(), with one byte waiting in the first. */
function ready_pair(): array
{
    $pair = pair();
    fwrite($pair[1], 'x');
    return $pair;
}

/** The accepted and the connecting end of a loopback TCP connection, both blocking. */
function tcp_pair($streamContext = null): array
{
    $listener = stream_socket_server('tcp://127.0.0.1:0', context: $streamContext);
    $client = stream_socket_client('tcp://' . stream_socket_get_name($listener, false), context: $streamContext);
    return [stream_socket_accept($listener), $client];
}

function watch(PollContext $context, $stream, int $events = POLL_EVENT_READ, $data = null): PollWatcher
{
    return $context->add(new StreamPollHandle($stream), $events, $data);
}

/** A mask as "READ|HUP", or "none". */
function event_names(int $events): string
{
    $names = array_filter(
        ['READ', 'WRITE', 'ERROR', 'HUP', 'RDHUP', 'ONESHOT', 'ET'],
        fn ($name) => $events & constant("POLL_EVENT_$name"),
    );
    return implode('|', $names) ?: 'none';
}

/** Prints a result of wait() as "label: [data=READ, ...]", sorted by data. */
function show(string $label, array $watchers): void
{
    $items = array_map(
        fn ($watcher) => ltrim($watcher->getData() . '=' . event_names($watcher->getTriggeredEvents()), '='),
        $watchers,
    );
    sort($items);
    echo "$label: [", implode(', ', $items), "]\n";
}

/** Prints "label: " and the value as JSON. */
function say(string $label, $value): void
{
    echo "$label: ", json_encode($value, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE), "\n";
}

/** Prints what the call throws as "Class(code): message", without a code of 0. */
function attempt(callable $call): void
{
    try {
        $call();
        echo "nothing thrown\n";
    } catch (Throwable $thrown) {
        echo $thrown::class, $thrown->getCode() ? "({$thrown->getCode()})" : '', ": {$thrown->getMessage()}\n";
    }
}

/** How many milliseconds the call took. */
function elapsed(callable $call): float
{
    $start = hrtime(true);
    $call();
    return (hrtime(true) - $start) / 1e6;
}

/** Runs the call in a forked child, which then exits normally. Returns the child's id. */
function in_child(callable $call): int
{
    $pid = pcntl_fork();
    if ($pid === 0) {
        $call();
        exit(0);
    }
    return $pid;
}

/** Waits for a forked child, and returns its exit code or "signal N". */
function reap(int $pid): int|string
{
    pcntl_waitpid($pid, $status);
    return pcntl_wifexited($status) ? pcntl_wexitstatus($status) : 'signal ' . pcntl_wtermsig($status);
}

/** Prints whether wait() returned nothing, and slept through its timeout rather than spin. */
function expect_quiet(string $label, PollContext $context): void
{
    $cpu = function () {
        $usage = getrusage();
        return ($usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']) * 1e3
            + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) / 1e3;
    };
    // The first wait pays for pending changes, and under valgrind for translating the code.
    $ready = $context->wait(1);
    $before = $cpu();
    $took = elapsed(function () use ($context, &$ready) {
        $ready = [...$ready, ...$context->wait(100)];
    });
    echo "$label: ", match (true) {
        $ready !== [] => 'reported ' . event_names($ready[0]->getTriggeredEvents()),
        $took < 100 => "returned after $took ms",
        $cpu() - $before > 30 && !getenv('VALGRIND_OPTS') => 'spun',
        default => 'quiet',
    }, "\n";
}
