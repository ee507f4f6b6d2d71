--TEST--
FileWatchHandle: a directory that cannot be read is skipped, unless it is the root
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('posix');
posix_geteuid() !== 0 || posix_seteuid(65534) or die('skip root cannot become another user here');
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$root = scratch_directory();
make($root, 'closed/below/', 'open/');
array_map(fn ($name) => chmod("$root/$name", 0777), ['.', 'open']);
chmod("$root/closed", 0);
// Nothing is closed to root.
$user = posix_geteuid();
$user === 0 && posix_seteuid(65534);

attempt(fn () => new FileWatchHandle("$root/closed", recursive: true));
$handle = new FileWatchHandle($root, FileWatchHandle::CREATED, recursive: true);
mkdir("$root/open/closed", 0);
show_changes('closed', $handle);
make($root, 'open/file');
show_changes('beside it', $handle);

posix_seteuid($user);
array_map(fn ($name) => chmod("$root/$name", 0700), ['closed', 'open/closed']);
?>
--EXPECTF--
PollException(8): Cannot watch "%s/closed": Permission denied%S
closed: [CREATED open/closed]
beside it: [CREATED open/file]
