--TEST--
The wrapped functions for curl do what they do without the extension
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('curl');
?>
--FILE--
<?php

require __DIR__ . '/functions.php';

compare_calls('curl');
?>
--EXPECT--
loaded: same
watched: same
