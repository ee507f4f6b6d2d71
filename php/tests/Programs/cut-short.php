<?php

// usage: cut-short.php LIBRARY BACKEND throw|run|exit
// Short rounds of a loop run under a storm of signals. Once in each, at whatever instruction, an asynchronous handler
// throws, runs the loop or exits. All that was due must still run, and only once.
// The callbacks that keep count are PHP's own methods, since a handler can end a closure before its first statement.

use Poll\Tests\Programs\Round;

require 'vendor/autoload.php';

[, $library, $backend, $way] = $argv;
pcntl_async_signals(true);
pcntl_alarm(120);
// The first round loads the classes, which a handler must not interrupt.
($round = new Round($library, $backend, $way))->play();
pcntl_signal(SIGUSR1, function () use (&$round) {
    $round->interrupt();
});

// The storm reaches this process and its children alone.
posix_setpgid(0, 0) || exit('No process group');
if (!$storm = pcntl_fork()) {
    pcntl_signal(SIGUSR1, SIG_IGN);
    for ($group = posix_getpgrp(); posix_getppid() === $group; usleep(mt_rand(0, 100))) {
        posix_kill(-$group, SIGUSR1);
    }
    exit;
}
for ($interruptions = 0; $interruptions < ($way === 'exit' ? 60 : 1000);) {
    if ($way !== 'exit') {
        ($round = new Round($library, $backend, $way))->play();
        $interruptions += (int) $round->hasInterrupted;
    } elseif ($child = pcntl_fork()) {
        pcntl_waitpid($child, $status);
        pcntl_wtermsig($status) === SIGKILL ? $interruptions++ : exit("A round ended with status $status");
    } else {
        pcntl_alarm(20);
        register_shutdown_function(function () use (&$round) {
            $round->play();
            // PHP gives the storm's signal its default action back as it shuts down.
            posix_kill(getmypid(), SIGKILL);
        });
        do {
            ($round = new Round($library, $backend, $way))->play();
        } while (true);
    }
}
posix_kill($storm, SIGKILL);
pcntl_waitpid($storm, $status);
echo 'whole';
