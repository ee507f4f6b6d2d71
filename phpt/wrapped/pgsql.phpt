--TEST--
The wrapped functions for PostgreSQL do what they do without the extension
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pgsql', 'pcntl', 'posix');
?>
--FILE--
<?php

require __DIR__ . '/functions.php';

compare_calls('pgsql');
?>
--EXPECT--
loaded: same
watched: same
