--TEST--
The wrapped functions for streams do what they do without the extension
--FILE--
<?php

require __DIR__ . '/functions.php';

compare_calls('streams');
?>
--EXPECT--
loaded: same
watched: same
