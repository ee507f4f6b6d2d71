--TEST--
No name can forge a line of the log, and a deep stack is cut short
--FILE--
<?php

require __DIR__ . '/helpers.php';

$file = scratch_directory() . "/a\n#1 forged\r\e[2J\u{85}\xff é.php";
file_put_contents($file, '<?php return new class () { function block() { usleep(SLOW); } };');
$object = require $file;
$block = $object->block(...);
($context = context())->wait(0);
$block();
$context->endTurn();
echo implode(preg_grep('/forged.*block/', explode("\n", take_log()))), "\n";

function descend(int $depth): void
{
    $depth ? descend($depth - 1) : $GLOBALS['log'] = in_turn(fn () => usleep(SLOW));
}
descend(10_000);
say('lines', substr_count($log, "\n"));
echo strstr($log, '...');
?>
--EXPECTF--
#%d %s/a\n#1 forged\r\u{1b}[2J\u{85}� é.php:1 class@anonymous::block()
lines: 66
... and 99%d more
