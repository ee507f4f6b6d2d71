--TEST--
FileWatchHandle: after random makes, moves and deletes, a tree's reports rebuild it
--FILE--
<?php

$argv = ['tree.php', getenv('VALGRIND_OPTS') ? 2000 : 6000];
require __DIR__ . '/../../tests/reliability/tree.php';
?>
--EXPECTF--
tree: %d reports of %d operations agree
