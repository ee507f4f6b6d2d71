--TEST--
pg_socket() of a persistent connection outlives its object and pg_close(), until PHP drops the connection
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pgsql', 'pcntl', 'posix');
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/postgres.php';

$server = start_postgres();
$watcher = watch($context = context(), pg_socket(pg_pconnect($server)), POLL_EVENT_READ, 'pgsql');
$notify = function (string $label) use ($server, $context) {
    pg_send_query($connection = pg_pconnect($server), 'notify');
    show($label, $context->wait(PATIENCE));
    while (pg_get_result($connection));
    say('heard', pg_get_notify($connection)['message']);
    return $connection;
};

pg_close($notify('its object is freed'));
$connection = $notify('it is closed');
@pg_query($connection, 'hang up');
$connection = $notify('it is reset');

@pg_query($connection, 'stop');
pg_close($connection);
say('it cannot be reset', @pg_pconnect($server));
say('active', $watcher->isActive());
?>
--EXPECT--
its object is freed: [pgsql=READ]
heard: "jobs"
it is closed: [pgsql=READ]
heard: "jobs"
it is reset: [pgsql=READ]
heard: "jobs"
it cannot be reset: false
active: false
