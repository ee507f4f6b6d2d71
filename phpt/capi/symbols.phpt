--TEST--
The library exports what the header declares, but none of PHP 8.6's symbols there
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_linux('nm and ELF');
need_program('nm');
need_no_valgrind();
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';

$header = preg_replace('~/\*.*?\*/~s', '', file_get_contents(__DIR__ . '/../../include/php_poll.h'));
preg_match_all('/PHP_POLL_API [^;(\n]*?(php_poll_\w+)[(;]/', $header, $declared);
$expected = PHP_VERSION_ID < 80600 ? $declared[1] : array_intersect($declared[1], ['php_poll_notify_token']);
$symbols = shell_exec('nm -D --defined-only ' . escapeshellarg(getenv('POLL_SO')));
preg_match_all('/ (php_poll_\w+)$/m', $symbols, $exported);
say('read', [count($declared[1]) > 20, str_contains($symbols, 'get_module')]);
say('missing', array_diff($expected, $exported[1]));
say('undeclared', array_diff($exported[1], $expected));
?>
--EXPECT--
read: [true,true]
missing: []
undeclared: []
