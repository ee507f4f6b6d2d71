<?php

// For the tests that look at what file watches hold in the kernel.

// phpcs:disable PSR1.Files.SideEffects
require_once __DIR__ . '/../inc/handles.php';

/** This process's inotify instances, as descriptor numbers. */
function inotify_instances(): array
{
    return array_filter(scandir('/proc/self/fd'), fn ($fd) => str_contains(@readlink("/proc/self/fd/$fd"), 'inotify'));
}

/** How many watches this process has, apart from those on the way to its scratch directories. */
function inotify_watches(): int
{
    for ($above = [], $path = realpath(sys_get_temp_dir()) . '/.'; $path !== '/';) {
        $above[] = dechex(fileinode($path = dirname($path)));
    }
    $pattern = '/^inotify wd:\w+ ino:(?!(' . implode('|', $above) . ') )/m';
    $count = fn ($fd) => preg_match_all($pattern, file_get_contents('/proc/' . getmypid() . "/fdinfo/$fd"));
    return array_sum(array_map($count, inotify_instances()));
}

/** Runs shell commands in the working directory. */
function sh(string $commands): void
{
    passthru("set -e; $commands", $status);
    $status === 0 or exit("failed: $commands\n");
}

/** Makes or replaces a symbolic link in one step. */
function relink(string $target, string $link): void
{
    symlink($target, "$link.new");
    rename("$link.new", $link);
}

/** Takes each step, which is a closure or shell commands, and shows what each handle then reports without a wait. */
function show_steps(array $handles, array $steps): void
{
    $context = context();
    array_map(fn ($handle) => $context->add($handle, POLL_EVENT_READ), $handles);
    foreach ($steps as $label => $step) {
        is_string($step) ? sh($step) : $step();
        $ready = array_map(fn ($watcher) => $watcher->getHandle(), $context->wait(0));
        $ready or print "$label: nothing\n";
        foreach ($handles as $name => $handle) {
            in_array($handle, $ready, true) && show_changes(is_int($name) ? $label : "$label, $name", $handle);
        }
    }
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
