<?php

// A sound object of each class, and a sound value for each parameter, for tests that go through Reflection.

/** By class name. No context among them can block, as each watches a writable socket. */
function samples(): array
{
    static $sockets, $lasting;
    $sockets ??= pair();
    $lasting ??= array_filter([
        new SignalHandle([SignalHandle::SIGUSR1]),
        new ProcessHandle(getmypid()),
        new NotifyHandle(),
        new FileWatchHandle(__DIR__),
        extension_loaded('sockets') ? new SocketPollHandle(socket_create(AF_UNIX, SOCK_STREAM, 0)) : null,
        extension_loaded('curl') ? new CurlPollHandle(curl_multi_init()) : null,
    ]);
    // Kept until the next call, so that the watchers stay active.
    static $samples;
    $samples = [
        $context = context(),
        $handle = new StreamPollHandle($sockets[0]),
        $context->add($handle, POLL_EVENT_WRITE),
        $other = new Io\Poll\Context(),
        $other->add($handle, [Io\Poll\Event::Write]),
        new TimerHandle(1),
        Time\Duration::fromSeconds(1),
        PollBackend::Poll,
        Io\Poll\Backend::Poll,
        Io\Poll\Event::Read,
        ...$lasting,
    ];
    return array_combine(array_map('get_class', $samples), $samples);
}

function sound_argument(ReflectionParameter $parameter)
{
    $type = ltrim((string) $parameter->getType(), '?');
    return match (true) {
        $parameter->name === 'stream' => pair()[0],
        $parameter->name === 'handle' => new TimerHandle(1),
        $parameter->name === 'path' => __DIR__,
        $parameter->name === 'pid' => getmypid(),
        $parameter->name === 'signals' => [SignalHandle::SIGUSR1],
        $parameter->name === 'exclude' => ['vendor'],
        $type === 'array' => [Io\Poll\Event::Read],
        $type === 'string' => 'PT1S',
        default => samples()[$type] ?? 1,
    };
}
