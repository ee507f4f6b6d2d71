<?php

// usage: cut-short.php LIBRARY BACKEND throw|run|exit
// Short rounds of a loop run under a storm of signals. Once in each, at whatever instruction, an asynchronous handler
// throws, runs the loop or exits. All that was due must still run, and only once.
// The callbacks that keep count are PHP's own methods, since a handler can end a closure before its first statement.

use Poll\Tests\Support\AnyLoop;

require 'vendor/autoload.php';

final class Round
{
    public $hasInterrupted = false;
    private $loop;
    private $timers;
    private $others;
    private $pair;
    private $turnsLeft = 4;
    private $hasRaised = false;
    private $isOver = false;

    public function __construct(private string $library, $backend, private string $way)
    {
        $loop = $this->loop = (new AnyLoop($library, $backend))->real;
        [$this->timers, $this->others] = [new SplQueue(), new ArrayObject()];
        $this->pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        [$after, $every, $handle, $write, $signal] = $library === 'react'
            ? ['addTimer', 'addPeriodicTimer', 'addHandle', 'addWriteStream', 'addSignal']
            : ['delay', 'repeat', 'onHandle', 'onWritable', 'onSignal'];
        $note = $library === 'revolt' ? $this->others->offsetSet(...) : $this->others->append(...);
        foreach ([1, 2] as $_) {
            $loop->$after(0, $this->timers->enqueue(...), ...$library === 'workerman' ? [['timer']] : []);
            $loop->$handle(new TimerHandle(0), $note);
        }
        $library === 'revolt' && $loop->defer($this->timers->enqueue(...));
        $loop->$signal(SIGUSR2, $note);
        $loop->$write($this->pair[0], fn () => null);
        $loop->$every(0, $this->turn(...));
    }

    public function play()
    {
        while (!$this->isOver) {
            try {
                $this->loop->run();
            } catch (Throwable $thrown) {
                ($thrown->getPrevious() ?? $thrown) instanceof DomainException || throw $thrown;
            }
        }
        $counts = [count($this->timers), count($this->others)];
        $counts === [$this->library === 'revolt' ? 3 : 2, 3] || exit('Timers, and handles with the signal: ' . json_encode($counts));
    }

    public function interrupt()
    {
        $callers = array_column(debug_backtrace(), 'function');
        // This file's own callback is left whole, and so is the signal that it raises.
        if ($this->hasInterrupted || $this->turnsLeft < 1 || !in_array('run', $callers) || in_array('turn', $callers)) {
            return;
        }
        $this->hasInterrupted = true;
        match ($this->way) {
            'throw' => throw new DomainException(),
            'exit' => exit(),
            'run' => $this->runInside(),
        };
    }

    /** No signal comes while a handler runs, so this run ends after a turn. */
    private function runInside()
    {
        $leave = fn () => throw new DomainException();
        try {
            $this->library === 'workerman' && $this->loop->delay(0, $leave);
            $this->library === 'react' && $this->loop->addTimer(0, $leave);
            $this->turnsLeft += 2;
            $this->loop->run();
        } catch (DomainException) {
        } catch (Error $error) {
            // PHP switches no fibers inside a handler, so Revolt's drivers cannot run there.
            $this->library === 'revolt' || throw $error;
        }
    }

    private function turn()
    {
        if (--$this->turnsLeft === 2 && !$this->hasRaised) {
            $this->hasRaised = true;
            posix_kill(getmypid(), SIGUSR2);
        } elseif ($this->turnsLeft < 0) {
            $this->isOver = true;
            $this->loop->stop();
        }
    }
}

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
