--TEST--
FileWatchHandle: a tree may be deeper than a path can be long
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

/** Wraps a directory in new ones, so that no path is long. Returns the way down to it. */
function bury(string $top, string $name, int $depth): string
{
    for ($level = 0; $level < $depth; $level++) {
        mkdir("$top.new");
        rename($top, "$top.new/$name");
        rename("$top.new", $top);
    }
    return str_repeat("$name/", $depth);
}

/** Undoes bury(), since BusyBox's rm cannot go so deep. */
function dig_up(string $top, string $name, int $depth): void
{
    for ($level = 0; $level < $depth; $level++) {
        rename("$top/$name", "$top.new");
        rename("$top.new", $top);
    }
}

foreach ([['d', 2500], [str_repeat('n', 255), 40]] as [$name, $depth]) {
    $root = scratch_directory();
    make($root, 'top/left/', 'top/right/');
    $files = [fopen("$root/top/left/file", 'w'), fopen("$root/top/right/file", 'w')];
    $way = bury("$root/top", $name, $depth);
    $descriptors = open_descriptors();
    $handle = new FileWatchHandle($root, recursive: true);
    say('watches and descriptors', [inotify_watches() - $depth, open_descriptors() - $descriptors]);
    array_map(fn ($file) => fwrite($file, 'x'), $files);
    say('written', str_replace($way, '.../', array_column($handle->getChanges(), 'name')));
    rename("$root/top", "$root/new");
    say('renamed', [count($handle->getChanges()) - $depth, open_descriptors() - $descriptors]);
    unset($handle, $files);
    dig_up("$root/new", $name, $depth);
}
?>
--EXPECT--
watches and descriptors: [4,1]
written: ["top/.../left/file","top/.../right/file"]
renamed: [6,1]
watches and descriptors: [4,1]
written: ["top/.../left/file","top/.../right/file"]
renamed: [6,1]
