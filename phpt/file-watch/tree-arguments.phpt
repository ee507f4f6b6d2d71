--TEST--
FileWatchHandle: bad arguments for a tree are refused, and leave nothing open
--FILE--
<?php

require __DIR__ . '/helpers.php';

$directory = scratch_directory();
touch("$directory/file");
$descriptors = open_descriptors();
attempt(fn () => new FileWatchHandle("$directory/missing", recursive: true));
attempt(fn () => new FileWatchHandle("$directory/file", recursive: true));
attempt(fn () => new FileWatchHandle($directory, recursive: []));
foreach (['vendor', [1], [null], [''], ['a/b'], ['vendor/'], ['.'], ['..'], ["a\0b"]] as $exclude) {
    attempt(fn () => new FileWatchHandle($directory, recursive: true, exclude: $exclude));
}
$name = 'vendor';
attempt(fn () => new FileWatchHandle($directory, exclude: ['key' => &$name, $name], recursive: 1));
attempt(fn () => new FileWatchHandle($directory, exclude: ['vendor']));
say('descriptors left open', open_descriptors() - $descriptors);
?>
--EXPECTF--
PollException(5): Cannot watch "%s/missing": No such file or directory%S
PollException(1): Cannot watch "%s/file": Not a directory%S
TypeError: FileWatchHandle::__construct(): Argument #3 ($recursive) must be of type bool, array given
TypeError: FileWatchHandle::__construct(): Argument #4 ($exclude) must be of type array, string given
TypeError: FileWatchHandle::__construct(): Argument #4 ($exclude) must contain only values of type string
TypeError: FileWatchHandle::__construct(): Argument #4 ($exclude) must contain only values of type string
ValueError: FileWatchHandle::__construct(): Argument #4 ($exclude) must contain only names of directories, not paths
ValueError: FileWatchHandle::__construct(): Argument #4 ($exclude) must contain only names of directories, not paths
ValueError: FileWatchHandle::__construct(): Argument #4 ($exclude) must contain only names of directories, not paths
ValueError: FileWatchHandle::__construct(): Argument #4 ($exclude) must contain only names of directories, not paths
ValueError: FileWatchHandle::__construct(): Argument #4 ($exclude) must contain only names of directories, not paths
ValueError: FileWatchHandle::__construct(): Argument #4 ($exclude) must contain only names of directories, not paths
nothing thrown
nothing thrown
descriptors left open: 0
