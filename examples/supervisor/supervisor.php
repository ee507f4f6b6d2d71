<?php

/**
 * Runs a command, and restarts it whenever something in a directory tree changes.
 *
 *     php supervisor.php DIRECTORY COMMAND [ARGUMENT...]
 */

declare(strict_types=1);

use Example\Supervisor\Command;
use Poll\React\PollLoop;

require 'vendor/autoload.php';
require __DIR__ . '/Command.php';

const EXCLUDED = ['.git', 'node_modules', 'var', 'vendor'];
const SETTLE_SECONDS = 0.1;

if ($argc < 3 || !is_dir($argv[1])) {
    fwrite(STDERR, "Usage: supervisor.php DIRECTORY COMMAND [ARGUMENT...]\n");
    exit(2);
}

$loop = PollLoop::install();
$command = new Command($loop, array_slice($argv, 2));
$tree = new FileWatchHandle($argv[1], recursive: true, exclude: EXCLUDED);

// Saving a file or switching branches makes a burst of changes, which should make one restart.
$settling = null;
$loop->addHandle($tree, static function (FileWatchHandle $tree) use ($loop, $command, &$settling): void {
    $changes = $tree->getChanges();
    if ($changes && $settling === null) {
        fwrite(STDERR, "[supervisor] changed: {$changes[0]['name']}\n");
        $settling = $loop->addTimer(SETTLE_SECONDS, static function () use ($command, &$settling): void {
            $settling = null;
            $command->stop(then: $command->start(...));
        });
    }
});

$quit = static function () use ($loop, $command, $tree, &$settling): void {
    $loop->removeHandle($tree);
    if ($settling !== null) {
        $loop->cancelTimer($settling);
    }
    $command->stop(then: $loop->stop(...));
};
$loop->addSignal(SignalHandle::SIGTERM, $quit);
$loop->addSignal(SignalHandle::SIGINT, $quit);

$command->start();
$loop->run();
