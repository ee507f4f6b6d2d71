--TEST--
The watcher of pg_socket() follows libpq to its next socket, and is retired with the connection
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pgsql');
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$listener = stream_socket_server('tcp://127.0.0.1:0');

/** A connection that has asked for TLS, its stream and the server's end. */
function connecting($listener): array
{
    $port = explode(':', stream_socket_get_name($listener, false))[1];
    $options = "host=127.0.0.1 port=$port user=nobody sslmode=prefer gssencmode=disable";
    $connection = pg_connect($options, PGSQL_CONNECT_ASYNC | PGSQL_CONNECT_FORCE_NEW);
    $server = stream_socket_accept($listener, PATIENCE / 1000);
    pg_connect_poll($connection);
    return [$connection, pg_socket($connection), $server];
}

foreach (['the same number', 'another number'] as $case) {
    $lower = pair();
    [$connection, $stream, $first] = connecting($listener);
    $watcher = watch($context = context(), $stream, POLL_EVENT_READ, 'pgsql');
    $context->wait(0);
    $context->wait(0);
    $before = $watcher->__debugInfo()['descriptor'];

    // Turned away, libpq connects again without TLS, under the lowest free number.
    fwrite($first, 'S');
    $context->wait(PATIENCE);
    pg_connect_poll($connection);
    pg_connect_poll($connection);
    fwrite($first, 'this is not TLS');
    $context->wait(PATIENCE);
    $case === 'another number' && $lower = null;
    pg_connect_poll($connection);
    say($case, $watcher->__debugInfo()['descriptor'] === $before);
    $heirs = [ready_pair(), ready_pair()];
    $second = stream_socket_accept($listener, PATIENCE / 1000);
    expect_quiet('the old number is not watched', $context);
    $others = array_map(fn ($pair) => watch($context, $pair[0], 0), $heirs);
    attempt(fn () => watch($context, pg_socket($connection)));
    fwrite($second, 'R');
    show('the new socket', $context->wait(PATIENCE));
    unset($lower, $connection, $stream, $first, $second, $heirs, $others, $context, $watcher);
}

$endings = [
    'closed' => fn (&$connection) => pg_close($connection),
    'closed by name' => fn (&$connection) => pg_close(connection: $connection),
    'closed as the default' => function (&$connection) {
        $connection = null;
        @pg_close();
    },
    'freed' => function (&$connection) use ($listener) {
        // PHP holds on to the latest connection.
        $connection = connecting($listener)[0];
    },
];
foreach ($endings as $label => $end) {
    [$connection, $stream, $server] = connecting($listener);
    $handle = new StreamPollHandle($stream);
    $contexts = [context(), PollContext::forLoop(backend())];
    $watchers = array_map(fn ($context) => $context->add($handle, POLL_EVENT_READ), $contexts);
    array_map(fn ($context) => $context->wait(0), $contexts);
    $end($connection);
    $heirs = [ready_pair(), ready_pair()];
    echo "$label\n";
    array_map('show', ['  listed', '  listed for a loop'], array_map(fn ($context) => $context->wait(0), $contexts));
    say('  active', array_map(fn ($watcher) => $watcher->isActive(), $watchers));
    attempt(fn () => context()->add($handle, POLL_EVENT_READ));
}
?>
--EXPECTF--
the same number: true
the old number is not watched: quiet
PollException(4): %s
the new socket: [pgsql=READ]
another number: false
the old number is not watched: quiet
PollException(4): %s
the new socket: [pgsql=READ]
closed
  listed: []
  listed for a loop: [ERROR]
  active: [false,false]
PollException(3): Cannot watch the handle: the stream is closed
closed by name
  listed: []
  listed for a loop: [ERROR]
  active: [false,false]
PollException(3): Cannot watch the handle: the stream is closed
closed as the default
  listed: []
  listed for a loop: [ERROR]
  active: [false,false]
PollException(3): Cannot watch the handle: the stream is closed
freed
  listed: []
  listed for a loop: [ERROR]
  active: [false,false]
PollException(3): Cannot watch the handle: the stream is closed
