--TEST--
The wrapped functions for processes and limits do what they do without the extension
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/functions.php';

compare_calls('processes');
?>
--EXPECT--
loaded: same
watched: same
