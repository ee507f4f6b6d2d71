--TEST--
The extension's descriptors close on exec and with their context, and it duplicates none of the user's
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';
need_linux('/proc');
need_extensions('posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$inherited = fn () => count(explode("\n", shell_exec('ls /proc/self/fd')));
$open = fn () => count(scandir('/proc/self/fd'));
[$stream, $peer] = pair();
$before = [$inherited(), $open(), posix_getrlimit()];

$context = context();
watch($context, $stream);
$context->wait(0);
$context->wait(0);
say('more descriptors in a child', $inherited() - $before[0]);
say('the limits are unchanged', posix_getrlimit() === $before[2]);

fclose($stream);
say('the peer sees the end at once', fread($peer, 1) === '' && feof($peer));
unset($context);
say('descriptors left, beside the closed one', $open() + 1 - $before[1]);
?>
--EXPECT--
more descriptors in a child: 0
the limits are unchanged: true
the peer sees the end at once: true
descriptors left, beside the closed one: 0
