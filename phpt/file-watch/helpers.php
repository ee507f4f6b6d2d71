<?php

// For the tests that look at what file watches hold in the kernel.

// phpcs:disable PSR1.Files.SideEffects
require_once __DIR__ . '/../inc/handles.php';

/** This process's inotify instances, as descriptor numbers. */
function inotify_instances(): array
{
    return array_filter(scandir('/proc/self/fd'), fn ($fd) => str_contains(@readlink("/proc/self/fd/$fd"), 'inotify'));
}

function inotify_watches(): int
{
    $count = fn ($fd) => substr_count(file_get_contents('/proc/' . getmypid() . "/fdinfo/$fd"), 'inotify wd:');
    return array_sum(array_map($count, inotify_instances()));
}

/** Makes files, and directories for the names that end in a slash, with the directories above them. */
function make(string $root, string ...$names): void
{
    foreach ($names as $name) {
        @mkdir(dirname("$root/$name."), recursive: true);
        str_ends_with($name, '/') or touch("$root/$name");
    }
}

/** Fills the kernel's queue of a handle that watches this directory for MODIFIED. */
function flood(string $directory): void
{
    // Two files, since a repeat of the last change is merged with it.
    $files = [fopen("$directory/a", 'w'), fopen("$directory/b", 'w')];
    for ($count = file_get_contents('/proc/sys/fs/inotify/max_queued_events') + 2; $count > 0; $count--) {
        fwrite($files[$count % 2], 'x');
    }
}

/** Opens files until no descriptor is left. */
function use_up_descriptors(): array
{
    for ($files = []; $file = @fopen('/dev/null', 'r'); $files[] = $file) {
    }
    return $files;
}

/** Runs code as run_code() does, with these helpers too and with few descriptors. */
function run_limited(string $code, array $wrapper = []): void
{
    $limit = ['sh', '-c', 'ulimit -n 64; exec "$@"', 'sh'];
    run_code('require ' . var_export(__FILE__, true) . "; $code", [...$wrapper, ...$limit]);
}
