--TEST--
Running out of memory while a handle is dumped leaks none of its descriptors
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

// The interrupted call holds the handle until its request ends, so only the next request can tell.
$settings = ['-d', 'memory_limit=4M', '-d', 'display_errors=1', '-d', 'opcache.enable=0'];
[$server, , $log] = start_php(...$settings, ...['-S', '127.0.0.1:0', __DIR__ . '/dump-until-exhausted.php']);
preg_match('~http://[\d.:]+~', fgets($log), $url);
$replies = array_map(fn () => file_get_contents($url[0]), range(1, 4));
proc_terminate($server, 9);

say('out of memory', count(preg_grep('/^\d+.*Allowed memory/s', $replies)));
say('descriptors gained', (int) $replies[3] - (int) $replies[1]);
?>
--EXPECT--
out of memory: 4
descriptors gained: 0
