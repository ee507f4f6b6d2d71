--TEST--
FileWatchHandle: after random changes to links, files and directories, who reads a file at each report is up to date
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_extensions('pcntl');
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

const PLACES = ['a', 'b', 'f', 'a/f', 'b/f', 'a/a', 'a/a/f', 'a/g'];
const TARGETS = ['a', 'b', 'f', 'g', '.', '../a', '../b', '../f', 'a/f', '../b/f', 'a/a'];

function change(int $count): void
{
    $pick = fn (array $choices) => $choices[array_rand($choices)];
    while ($count-- > 0) {
        [$one, $other, $text] = [$pick(PLACES), $pick(PLACES), mt_rand() . "\n"];
        clearstatcache(true);
        @match (mt_rand(0, 11)) {
            0, 1 => mkdir($one),
            2, 3, 4 => file_put_contents($one, $text, FILE_APPEND),
            5 => file_put_contents('new', $text) && (rename('new', $one) || unlink('new')),
            6, 7 => symlink($pick(TARGETS), 'new') && (rename('new', $one) || unlink('new')),
            8 => rename($one, $other),
            9 => link($one, $other),
            default => unlink($one) || rmdir($one),
        };
    }
}

function contents(string $path): string|false
{
    clearstatcache(true);
    return is_file($path) ? @file_get_contents($path) : false;
}

$context = context();
$readers = [];
$catchUp = function (int $timeout) use ($context, &$readers, &$reports) {
    foreach ($ready = $context->wait($timeout) as $watcher) {
        $names = array_column($watcher->getHandle()->getChanges(), 'name');
        $reports += count($names);
        $readers[$path = $watcher->getData()][1] = contents($path);
        if (in_array('', $names)) {
            $watcher->remove();
            unset($readers[$path]);
        }
    }
    return $ready;
};
$scratch = scratch_directory();
for ($seed = 1; $seed <= (int) (getenv('SEEDS') ?: 30); $seed++) {
    mt_srand($seed);
    // A link with two dots may have a file written beside the root.
    make($root = "$scratch/$seed/root", 'b/f', 'b/a/');
    chdir($root);
    array_map('symlink', ['b', 'a/f', '../f'], ['a', 'f', 'b/a/f']);
    $isRace = $seed % 3 === 0 && !getenv('VALGRIND_OPTS');
    for ($round = 0; $round < ($isRace ? 2 : 60); $round++) {
        foreach (array_diff(['f', 'a/f', 'a/a/f'], array_keys($readers)) as $path) {
            clearstatcache(true);
            if (is_dir(dirname($path)) && !is_dir($path)) {
                $readers[$path] = [$context->add(new FileWatchHandle($path), POLL_EVENT_READ, $path), contents($path)];
            }
        }
        mt_rand();
        $child = $isRace ? in_child(fn () => change(40)) : change(mt_rand(1, 4));
        while ($child && pcntl_waitpid($child, $status, WNOHANG) === 0) {
            $catchUp(1);
        }
        while ($catchUp(0)) {
        }
        foreach (array_keys($readers) as $path) {
            // After a race a handle may have put its last look off.
            while ($isRace && contents($path) !== ($readers[$path][1] ?? contents($path)) && $catchUp(PATIENCE)) {
            }
            contents($path) === ($readers[$path][1] ?? contents($path)) or exit("seed $seed, round $round: $path\n");
        }
    }
    array_map(fn ($reader) => $reader[0]->remove(), $readers);
    $readers = [];
}
say('many reports, and watches left', [$reports > 300, inotify_watches()]);
?>
--EXPECT--
many reports, and watches left: [true,0]
