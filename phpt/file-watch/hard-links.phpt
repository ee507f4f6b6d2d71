--TEST--
FileWatchHandle: a write through a hard link is reported, but making the link is not
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

chdir(scratch_directory());
sh('mkdir here there; touch here/old here/new here/plain; ln here/old there/old');
$handles = array_map(fn ($name) => new FileWatchHandle("here/$name"), ['old', 'new', 'plain']);
$handles['closed'] = new FileWatchHandle('here/new', FileWatchHandle::CLOSE_WRITE);
show_steps($handles, [
    'through the other name' => 'echo 1 >> there/old',
    'through its own' => 'echo 2 >> here/old',
    'the other name changes' => 'mv there/old there/older; ln there/older there/oldest',
    'its mode' => 'chmod 600 there/older',
    'rotated' => 'mv here/old here/old.1; echo 3 >> there/older',
    'linked and written at once' => 'ln here/new there/new; echo 1 >> there/new',
    'written again' => 'echo 2 >> there/new',
    'more writes than the kernel queues' => function () {
        $log = fopen('here/plain', 'a');
        array_map(fn () => fwrite($log, 'x'), range(0, 20000));
    },
    'linked afterwards' => 'ln here/plain there/plain',
]);
?>
--EXPECT--
through the other name: [MODIFIED old, CLOSE_WRITE old]
through its own: [MODIFIED old, CLOSE_WRITE old]
the other name changes: nothing
its mode: [MODIFIED old]
rotated: [MOVED_OUT old]
linked and written at once: [MODIFIED new]
linked and written at once, closed: [CLOSE_WRITE new]
written again: [MODIFIED new, CLOSE_WRITE new]
written again, closed: [CLOSE_WRITE new]
more writes than the kernel queues: [MODIFIED plain, CLOSE_WRITE plain]
linked afterwards: nothing
