<?php

namespace Poll\Tests\Programs;

use ArrayObject;
use DomainException;
use Error;
use Poll\Tests\Support\AnyLoop;
use SplQueue;
use Throwable;
use TimerHandle;

/** A few turns of a loop, which cut-short.php interrupts once. */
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
        $expected = [$this->library === 'revolt' ? 3 : 2, 3];
        $counts === $expected || exit('Timers, and handles with the signal: ' . json_encode($counts));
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
