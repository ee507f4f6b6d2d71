--TEST--
The reader of pg_socket() hears once that libpq has closed its socket
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pgsql');
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$listener = stream_socket_server('tcp://127.0.0.1:0');
$port = explode(':', stream_socket_get_name($listener, false))[1];
$connection = pg_connect("host=127.0.0.1 port=$port sslmode=disable gssencmode=disable", PGSQL_CONNECT_ASYNC);
$server = stream_socket_accept($listener, PATIENCE / 1000);
pg_connect_poll($connection);
pg_connect_poll($connection);
fread($server, 1000);
$watcher = watch($context = context(), pg_socket($connection), POLL_EVENT_READ, 'pgsql');
expect_quiet('connecting', $context);

fclose($server);
show('the end of input', $context->wait(PATIENCE));
say('libpq has given up', pg_connect_poll($connection) === PGSQL_POLLING_FAILED);
$heirs = [ready_pair(), ready_pair()];
show('without a socket', $context->wait(PATIENCE));
expect_quiet('after that', $context);
$watcher->modifyEvents(POLL_EVENT_READ);
show('modified', $context->wait(PATIENCE));
expect_quiet('after that', $context);
say('active', $watcher->isActive());
?>
--EXPECT--
connecting: quiet
the end of input: [pgsql=READ]
libpq has given up: true
without a socket: [pgsql=READ]
after that: quiet
modified: [pgsql=READ]
after that: quiet
active: true
