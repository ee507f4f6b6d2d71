--TEST--
Fast reads: once a watched socket is encrypted, PHP reads it, record after record
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('openssl');
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';
require __DIR__ . '/../inc/tls.php';

[$server, $descriptor, $client] = connection(tls_ready_pair());
watch($context = context(), $server);
say('encrypted', shake_hands($server, $client));
array_map(fn ($record) => deliver($descriptor, fn () => fwrite($client, $record)), ['one ', 'two ']);
send_last($descriptor, $client);
say('read', @stream_get_contents($server, 100));
?>
--EXPECT--
encrypted: true
read: "one two message\n"
