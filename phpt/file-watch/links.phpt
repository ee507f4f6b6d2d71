--TEST--
FileWatchHandle: a file is followed through symbolic links, under its own name
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

chdir($root = scratch_directory());
sh('mkdir volume elsewhere; ln -s volume current');
$handle = new FileWatchHandle('current/app.ini');
chdir('elsewhere');
show_steps([$handle], [
    'a link to nothing' => 'ln -s ..data/app.ini ../volume/app.ini',
    'its target appears' => 'cd ../volume; mkdir ..1; echo 1 > ..1/app.ini; ln -s ..1 ..data',
    'a ConfigMap update' => 'cd ../volume; mkdir ..2; echo 2 > ..2/app.ini; ln -sfn ..2 ..data; rm -r ..1',
    'the next' => 'cd ../volume; mkdir ..3; echo 3 > ..3/app.ini; ln -sfn ..3 ..data; echo old > ..2/app.ini',
    'the old target' => 'echo old > ../volume/..2/app.ini',
    'the same target' => fn () => relink("$root/volume/..3", "$root/volume/..data"),
    'a neighbour' => 'touch ../volume/other ../volume/..3/other; rm ../volume/other',
    'a read' => 'cat ../current/app.ini > /dev/null',
    'a write to the target' => 'echo more >> ../volume/..3/app.ini',
    'the target replaced' => 'echo new > new; mv new ../volume/..3/app.ini',
    'the target deleted' => 'rm ../volume/..3/app.ini',
    'the target made' => 'echo new > ../volume/..3/app.ini',
    'a loop' => fn () => relink('..data', "$root/volume/..data"),
    'no loop' => fn () => relink('..3', "$root/volume/..data"),
    'a file for the link' => 'echo file > new; mv new ../volume/app.ini; rm ../volume/..3/app.ini',
    'a link for the file' => 'echo 1 > target; ln -s "$PWD/target" new; mv new ../volume/app.ini',
    'its target' => 'echo 2 >> target',
    'a release' => 'mkdir -p ../new/conf; echo 1 > ../new/conf/app.ini; ln -sfn new/conf ../current; rm -r ../volume',
    'no link' => 'rm ../current',
    'a link again' => 'ln -s new/conf ../current',
    'a parent replaced' => 'mv ../new ../old; cp -r ../old ../new',
    'the new file' => 'echo 2 >> ../current/app.ini',
    'its directory deleted' => 'rm -r ../new/conf',
    'afterwards' => 'mkdir ../new/conf; touch ../new/conf/app.ini',
]);
say('watches', inotify_watches());
?>
--EXPECT--
a link to nothing: [CREATED app.ini]
its target appears: [CREATED app.ini]
a ConfigMap update: [MOVED_IN app.ini]
the next: [MOVED_IN app.ini]
the old target: nothing
the same target: nothing
a neighbour: nothing
a read: nothing
a write to the target: [MODIFIED app.ini, CLOSE_WRITE app.ini]
the target replaced: [MOVED_IN app.ini]
the target deleted: [DELETED app.ini]
the target made: [CREATED app.ini, MODIFIED app.ini, CLOSE_WRITE app.ini]
a loop: [DELETED app.ini]
no loop: [CREATED app.ini]
a file for the link: [MOVED_IN app.ini]
a link for the file: [MOVED_IN app.ini]
its target: [MODIFIED app.ini, CLOSE_WRITE app.ini]
a release: [MOVED_IN app.ini]
no link: [DELETED app.ini]
a link again: [CREATED app.ini]
a parent replaced: [MOVED_IN app.ini]
the new file: [MODIFIED app.ini, CLOSE_WRITE app.ini]
its directory deleted: [DELETED app.ini, DELETED]
afterwards: nothing
watches: 0
