--TEST--
Io\Poll answers bad input and corner cases as PHP 8.6 does
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('traces of PHP 8.6');
?>
--FILE--
<?php

require __DIR__ . '/traces/poll-cases.php';
?>
--EXPECT_EXTERNAL--
traces/poll-cases.txt
