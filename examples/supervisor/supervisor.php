<?php

/**
 * Runs a command, and restarts it whenever something in a directory tree changes, or another tree takes its place.
 *
 *     php supervisor.php DIRECTORY COMMAND [ARGUMENT...]
 */

declare(strict_types=1);

use Example\Supervisor\Command;
use Example\Supervisor\Tree;
use Poll\React\PollLoop;

require 'vendor/autoload.php';
require __DIR__ . '/Command.php';
require __DIR__ . '/Tree.php';

if ($argc < 3 || !is_dir($argv[1])) {
    fwrite(STDERR, "Usage: supervisor.php DIRECTORY COMMAND [ARGUMENT...]\n");
    exit(2);
}

$loop = PollLoop::install();
$command = new Command($loop, array_slice($argv, 2));
$tree = new Tree($loop, $argv[1], static fn () => $command->stop(then: $command->start(...)));

$quit = static function () use ($loop, $command, $tree): void {
    $tree->stop();
    $command->stop(then: $loop->stop(...));
};
$loop->addSignal(SignalHandle::SIGTERM, $quit);
$loop->addSignal(SignalHandle::SIGINT, $quit);

$command->start();
$loop->run();
