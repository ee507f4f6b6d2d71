--TEST--
Random use of Io\Poll gives the trace recorded on PHP 8.6
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('traces of PHP 8.6');
?>
--FILE--
<?php

require __DIR__ . '/traces/sequences.php';
?>
--EXPECT_EXTERNAL--
traces/sequences.txt
