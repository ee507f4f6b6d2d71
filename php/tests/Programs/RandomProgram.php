<?php

namespace Poll\Tests\Programs;

use Poll\Tests\Support\AnyLoop;

/**
 * A seeded program that prints the same on every correct loop of one library.
 *
 * The order within a turn is each loop's own. So the program goes in steps, lets the loop come to rest after each,
 * and prints what each stream, signal and kind of timer saw in that step. Only steps draw random numbers.
 */
final class RandomProgram
{
    private const STEPS = 40;
    private const SIGNALS = [SIGUSR1, SIGUSR2, SIGTERM, SIGPROF];
    private const ACTIONS = [
        'open', 'open', 'read', 'read', 'read', 'write', 'send', 'send', 'send', 'unwatch', 'hangUp', 'close',
        'timer', 'timer', 'periodic', 'tick', 'cancelTimer', 'listen', 'listen', 'unlisten', 'handle', 'putBack',
    ];

    private $step = 0;
    private $lastStep = self::STEPS;
    private $role = 'parent';
    private $names = 0;
    private $timerKeys = 0;

    /** By lane, what has happened in this step. */
    private $log = [];

    /** Each has its two ends, and the cancellers of its listeners. */
    private $pairs = [];

    /** The cancellers of the timers that are due in this step, and of those that never are. */
    private $shortTimers = [];
    private $longTimers = [];

    /** By signal, the cancellers of its listeners. */
    private $listeners = [];

    /** The signals that have a handler on any loop. After its last listener, the loops differ on purpose. */
    private $caught = [];

    private $clock;

    public function __construct(private AnyLoop $loop, $seed)
    {
        mt_srand($seed);
        // ReactPHP's own loop needs the asynchronous handlers that it has turned on.
        mt_rand(0, 1) && pcntl_async_signals(true);
        $this->clock = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    }

    public function play()
    {
        // As in any server. Workerman's Select needs both: it spins if all streams are closed, and ignores pcntl.
        $this->loop->onReadable($this->clock[1], fn () => exit('An idle stream was reported'));
        $this->loop->onSignal(SIGHUP, fn () => exit('A signal came from nowhere'));
        $this->rest();
        $this->loop->run();
        exit('The loop has ended');
    }

    private function step()
    {
        ksort($this->log);
        foreach ($this->log as $lane => $entries) {
            // Workerman's Select keeps no order among timers of the same microsecond.
            $this->loop->library === 'workerman' && str_starts_with($lane, 'time') && sort($entries);
            echo "$this->role $this->step $lane: ", implode(' ', $entries), "\n";
        }
        $this->log = [];
        if (++$this->step > $this->lastStep) {
            exit("$this->role ends\n");
        }
        // Signals get steps of their own: a listener of ours waits for the running callback.
        match (mt_rand(0, 11)) {
            0, 1 => $this->raise(),
            2 => $this->callHandler(),
            3 => $this->fork(),
            default => array_map(fn () => $this->{$this->note('do', self::pick(self::ACTIONS))}(), range(0, 5)),
        };
        $this->rest();
    }

    /** Blocks for a moment, counts turns until nothing happens any more, and takes the next step from some callback. */
    private function rest()
    {
        $way = mt_rand(0, 2);
        $this->loop->after(0.0005, function () use ($way) {
            [$quiet, $seen] = [0, null];
            $this->loop->onWritable($this->clock[0], function ($cancel) use ($way, &$quiet, &$seen) {
                $quiet = $seen === $this->log && !$this->shortTimers ? $quiet + 1 : 0;
                $seen = $this->log;
                if ($quiet === 4) {
                    $cancel();
                    match ($way) {
                        0 => $this->step(),
                        1 => $this->loop->soon(fn () => $this->step()),
                        2 => $this->loop->after(0, fn () => $this->step()),
                    };
                }
            });
        });
    }

    private function open()
    {
        [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        stream_set_blocking($near, false);
        $name = 'stream ' . ++$this->names;
        $this->pairs[$name] = (object) (compact('name', 'near', 'far') + ['read' => null, 'write' => null]);
    }

    /** A reader takes a line at a time, so the rest waits in PHP's buffer. */
    private function read()
    {
        [$pair, $reaction] = [self::pick($this->pairs), mt_rand(0, 4)];
        if ($pair && !$pair->read) {
            $pair->read = $this->loop->onReadable($pair->near, function () use ($pair, $reaction) {
                $line = $this->note("$pair->name read", trim((string) @fgets($pair->near)) ?: 'end');
                match ($line === 'end' ? 0 : $reaction) {
                    0 => $this->stop($pair, 'read'),
                    1 => $this->loop->soon(fn () => $this->note("time after $pair->name", $line)),
                    2 => $this->startTimer(0.001, "time after $pair->name", $line),
                    default => null,
                };
            });
        }
    }

    private function write()
    {
        [$pair, $times] = [self::pick($this->pairs), mt_rand(1, 3)];
        if ($pair && !$pair->write) {
            $pair->write = $this->loop->onWritable($pair->near, function () use ($pair, &$times) {
                $this->note("$pair->name write", $times);
                --$times || $this->stop($pair, 'write');
            });
        }
    }

    private function send()
    {
        [$pair, $lines] = [self::pick($this->pairs), range(++$this->names, $this->names += mt_rand(0, 3))];
        $pair?->far && @fwrite($pair->far, implode("\n", $lines) . "\n");
    }

    private function unwatch()
    {
        ($pair = self::pick($this->pairs)) && $this->stop($pair, self::pick(['read', 'write']));
    }

    private function hangUp()
    {
        if (($pair = self::pick($this->pairs))?->far) {
            mt_rand(0, 1) ? fclose($pair->far) : stream_socket_shutdown($pair->far, STREAM_SHUT_WR);
            is_resource($pair->far) || $pair->far = null;
        }
    }

    /** Closes after cancelling, or before with the number taken anew, or on Workerman without cancelling at all. */
    private function close()
    {
        if ($pair = self::pick($this->pairs)) {
            unset($this->pairs[$pair->name]);
            $way = mt_rand(0, $this->loop->library === 'workerman' ? 2 : 1);
            if ($way > 0) {
                fclose($pair->near);
                $this->open();
            }
            if ($way < 2) {
                $this->stop($pair, 'read');
                $this->stop($pair, 'write');
            }
            $way === 0 && fclose($pair->near);
        }
    }

    private function stop($pair, $listener)
    {
        $pair->$listener && ($pair->$listener)();
        $pair->$listener = null;
    }

    private function timer()
    {
        $seconds = self::pick([0, 0, 0.0003, 0.002, 3600]);
        $seconds > 1
            ? $this->longTimers[] = $this->loop->after($seconds, fn () => exit('An hour has passed'))
            : $this->startTimer($seconds, "timer of $seconds", ++$this->names);
    }

    private function startTimer($seconds, $lane, $entry)
    {
        $earliest = hrtime(true) + $seconds * 1e9 - 5000;
        $key = ++$this->timerKeys;
        $this->shortTimers[$key] = $this->loop->after($seconds, function () use ($earliest, $lane, $entry, $key) {
            $this->note($lane, hrtime(true) < $earliest ? 'early' : $entry);
            unset($this->shortTimers[$key]);
        });
    }

    private function periodic()
    {
        [$lane, $times] = ['periodic ' . ++$this->names, mt_rand(1, 3)];
        $this->shortTimers[$lane] = $this->loop->every(self::pick([0, 0.0005]), function ($cancel) use ($lane, $times) {
            $this->note($lane, 'tick');
            if (count($this->log[$lane]) === $times) {
                $cancel();
                unset($this->shortTimers[$lane]);
            }
        });
    }

    private function tick()
    {
        $name = ++$this->names;
        $this->loop->soon(function () use ($name) {
            $this->note('time for a tick', $name);
            $name % 2 && $this->loop->soon(fn () => $this->note('time for a second tick', $name));
        });
    }

    private function cancelTimer()
    {
        $timers = mt_rand(0, 1) ? 'shortTimers' : 'longTimers';
        if (($key = self::pick(array_keys($this->$timers))) !== null) {
            $this->$timers[$key]();
            unset($this->$timers[$key]);
        }
    }

    private function listen()
    {
        [$signal, $name] = [self::pick(self::SIGNALS), ++$this->names];
        // Workerman has one listener a signal.
        $key = $this->loop->library === 'workerman' ? 0 : $name;
        $listener = fn () => $this->note("signal $signal", $name);
        $this->listeners[$signal][$key] = $this->loop->onSignal($signal, $listener);
        $this->caught[$signal] = $signal;
    }

    private function unlisten()
    {
        $signal = self::pick(self::SIGNALS);
        if (($key = self::pick(array_keys($this->listeners[$signal] ?? []))) !== null) {
            $this->listeners[$signal][$key]();
            unset($this->listeners[$signal][$key]);
            if (!$this->listeners[$signal]) {
                unset($this->caught[$signal]);
            }
        }
    }

    private function handle()
    {
        [$signal, $name] = [self::pick(self::SIGNALS), ++$this->names];
        pcntl_signal($signal, fn () => $this->note("signal $signal", "handler-$name"));
        $this->caught[$signal] = $signal;
    }

    private function putBack()
    {
        if ($signal = self::pick($this->caught)) {
            $saved = pcntl_signal_get_handler($signal);
            pcntl_signal($signal, SIG_IGN);
            pcntl_signal($signal, $saved);
        }
    }

    private function raise()
    {
        for ($times = mt_rand(1, 3); $times-- && $signal = self::pick($this->caught);) {
            posix_kill(getmypid(), $this->note('raise', $signal));
        }
    }

    private function callHandler()
    {
        if ($signal = self::pick($this->caught)) {
            pcntl_signal_get_handler($signal)($this->note('call', $signal), ['signo' => $signal]);
        }
    }

    /** The child plays a few steps on the streams that it shares, while its parent waits. */
    private function fork()
    {
        if ($this->role !== 'parent') {
            return;
        }
        if ($child = pcntl_fork()) {
            pcntl_waitpid($child, $status);
            $this->note('child', $status);
        } else {
            [$this->role, $this->lastStep] = ['child', $this->step + mt_rand(1, 4)];
            pcntl_alarm(30);
            mt_rand(0, 1) && $this->raise();
        }
    }

    private function note($lane, $entry)
    {
        return $this->log[$lane][] = $entry;
    }

    private static function pick($choices)
    {
        return $choices ? array_values($choices)[mt_rand(0, count($choices) - 1)] : null;
    }
}
