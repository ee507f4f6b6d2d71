--TEST--
The wrapped functions for sockets do what they do without the extension
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('sockets');
?>
--FILE--
<?php

require __DIR__ . '/functions.php';

compare_calls('sockets');
?>
--EXPECT--
loaded: same
watched: same
