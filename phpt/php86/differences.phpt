--TEST--
Each difference from PHP 8.6 that docs/names.md lists holds, in the extension and in PHP 8.6
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('epoll');
need_extensions('pcntl', 'openssl');
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';
require __DIR__ . '/../inc/tls.php';
require __DIR__ . '/../inc/trace.php';

use Io\Poll\{Context, Event};
use Time\Duration;

/** Prints the label if the call gives what is expected of this PHP. */
function differs(string $label, mixed $ours, mixed $theirs, callable $call): void
{
    $pair = pair();
    $context = new Context(Io\Poll\Backend::Epoll);
    try {
        $outcome = $call($context, new StreamPollHandle($pair[0]), ...$pair);
    } catch (Throwable $thrown) {
        $outcome = $thrown::class;
    }
    echo $label, $outcome === (PHP_VERSION_ID < 80600 ? $ours : $theirs) ? '' : ': ' . describe($outcome), "\n";
}

[$read, $now] = [[Event::Read], Duration::fromSeconds(0)];

differs('buffered bytes', 1, 0, function ($context, $handle, $near, $far) use ($read, $now) {
    $context->add($handle, $read);
    fwrite($far, "one\ntwo\n");
    fgets($near);
    return count($context->wait($now));
});
differs('bytes in OpenSSL', 1, 0, function ($context) use ($read, $now) {
    shake_hands(...[$server, $client] = tls_ready_pair());
    stream_set_read_buffer($server, 0);
    $context->add(new StreamPollHandle($server), $read);
    fwrite($client, 'two');
    $context->wait(Duration::fromMilliseconds(PATIENCE));
    fread($server, 1);
    return count($context->wait($now));
});
differs('a close releases the data', false, true, function ($context, $handle, $near) use ($read) {
    $data = WeakReference::create($context->add($handle, $read, new stdClass())->getData());
    fclose($near);
    return $data->get() === null;
});
differs('a child removes a watcher', 1, 0, function ($context, $handle) use ($now) {
    $watcher = $context->add($handle, [Event::Write]);
    $context->wait($now);
    reap(in_child(fn () => [$watcher->remove(), $context->wait($now)]));
    return count($context->wait($now));
});
differs('an inner stream closes', false, true, function ($context, $handle, $near) use ($read) {
    $watcher = $context->add(new StreamPollHandle(wrap($near)), $read);
    fclose($near);
    return $watcher->isActive();
});
differs('no descriptor', 0, E_WARNING, function ($context) use ($read) {
    try {
        error_clear_last();
        @$context->add(new StreamPollHandle(fopen('php://memory', 'r')), $read);
    } catch (Io\Poll\InvalidHandleException) {
        return error_get_last()['type'] ?? 0;
    }
});
differs('a reference among events', $read, TypeError::class, function ($context, $handle) {
    $event = Event::Read;
    return $context->add($handle, [&$event])->getWatchedEvents();
});
differs('== on two contexts', false, true, fn ($context) => $context == new Context());
differs('parent of StreamPollHandle', 'PollHandle', false, fn ($context, $handle) => get_parent_class($handle));
differs('=== on equal durations', false, true, fn () => Duration::fromHours(1) === Duration::fromMinutes(60));
differs('33 bits of nanoseconds', Exception::class, 2 ** 32, function () {
    return duration_from_fields(['seconds' => 0, 'nanoseconds' => 2 ** 32, 'negative' => false])->nanoseconds;
});
differs('extension', 'poll', 'standard', fn ($context) => (new ReflectionClass($context))->getExtensionName());
?>
--EXPECT--
buffered bytes
bytes in OpenSSL
a close releases the data
a child removes a watcher
an inner stream closes
no descriptor
a reference among events
== on two contexts
parent of StreamPollHandle
=== on equal durations
33 bits of nanoseconds
extension
