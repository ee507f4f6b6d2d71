--TEST--
Above 1023 a select waits, wakes, is interrupted and fails as PHP's own does below
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix');
need_descriptors(4000);
?>
--FILE--
<?php

require __DIR__ . '/../inc/without.php';

$expected = php_output(false, __DIR__ . '/waits.php', '0');
echo strstr($expected, 'no timeout', true);
foreach (['1100', '3900'] as $crowd) {
    compare_output("above $crowd", $expected, php_output(true, __DIR__ . '/waits.php', $crowd));
}
?>
--EXPECT--
timeout: [0,[]]
it has waited: true
stream_select(): Unable to select [4]: Interrupted system call (max_fd)
interrupted: [false,["kept"]]
above 1100: same
above 3900: same
