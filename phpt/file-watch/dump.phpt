--TEST--
FileWatchHandle: a dump shows what it watches, and drains nothing
--FILE--
<?php

require __DIR__ . '/helpers.php';

chdir($directory = scratch_directory());
$file = new FileWatchHandle('app.ini', FileWatchHandle::CREATED);
$tree = new FileWatchHandle('.', FileWatchHandle::CREATED | FileWatchHandle::DELETED, true, ['vendor', '.git']);
touch('app.ini');
foreach ([$file, $tree] as $handle) {
    say('dump', $handle->__debugInfo());
    show_changes('afterwards', $handle);
}
?>
--EXPECTF--
dump: {"path":"/%s/app.ini","changes":["CREATED"],"recursive":false,"exclude":[]}
afterwards: [CREATED app.ini]
dump: {"path":"/%s/poll-%x","changes":["CREATED","DELETED"],"recursive":true,"exclude":["vendor",".git"]}
afterwards: [CREATED app.ini]
