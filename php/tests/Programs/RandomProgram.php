<?php

namespace Poll\Tests\Programs;

use Poll\Tests\Support\AnyLoop;

/**
 * A seeded program that prints every callback as it runs. Each callback draws its actions from the one sequence of
 * random numbers, so any difference in order changes all that follows.
 *
 * Time plays no part: a timer is due at once or never, and a clock that is always ready counts the turns.
 */
final class RandomProgram
{
    private const TURNS = 120;
    private const SIGNALS = [SIGUSR1, SIGUSR2, SIGTERM, SIGPROF];
    private const ACTIONS = [
        'open', 'open', 'read', 'read', 'read', 'write', 'write', 'send', 'send', 'send', 'unwatch', 'renew', 'renew',
        'hangUp', 'close', 'timer', 'periodic', 'tick', 'cancelTimer',
    ];
    private const SIGNAL_ACTIONS = ['listen', 'listen', 'unlisten', 'handle', 'putBack', 'raise', 'raise', 'raise',
        'callHandler', 'dispatch'];

    private $turn = 0;
    private $lastTurn = self::TURNS;
    private $actionsLeft = 0;
    private $role = 'parent';
    private $names = 0;

    /** Each has its two ends, and the cancellers of its listeners. */
    private $pairs = [];

    private $timers = [];

    /** By signal, the cancellers of its listeners. */
    private $listeners = [];

    /** By signal, the turn from which any loop has a handler for it. */
    private $caught = [];

    public function __construct(private AnyLoop $loop, $seed)
    {
        mt_srand($seed);
        mt_rand(0, 1) && pcntl_async_signals(true);
    }

    public function play()
    {
        [$idle, $writable] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        // As in any server. Workerman's Select needs both: it spins if all streams are closed, and ignores pcntl.
        $this->loop->onReadable($idle, fn () => exit('An idle stream was reported'));
        $this->loop->onSignal(SIGHUP, fn () => exit('A signal came from nowhere'));
        $clock = $this->clock(...);
        mt_rand(0, 1) ? $this->loop->onWritable($writable, $clock) : $this->loop->every(0, $clock);
        $this->loop->run();
        exit('The loop has ended');
    }

    private function clock()
    {
        if (++$this->turn > $this->lastTurn) {
            exit("$this->role ends\n");
        }
        $this->actionsLeft = 25;
        $this->react("turn $this->turn", 4);
        mt_rand(0, 40) || $this->fork();
    }

    private function react($event, $most = 2, $isInHandler = false)
    {
        echo $event, "\n";
        for ($count = mt_rand(0, $most); $count-- && $this->actionsLeft-- > 0;) {
            $action = self::pick($isInHandler || mt_rand(0, 4) ? self::ACTIONS : self::SIGNAL_ACTIONS);
            echo " $action\n";
            $this->$action();
            self::letTimePass();
        }
        self::letTimePass();
    }

    /** ReactPHP's shortest timer takes a microsecond, and Workerman keeps no order within one. */
    private static function letTimePass()
    {
        for ($end = hrtime(true) + 5000; hrtime(true) < $end;) {
            continue;
        }
    }

    private function open()
    {
        [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        stream_set_blocking($near, false);
        // While one stream has bytes in PHP's buffer, stream_select() reports no other.
        stream_set_read_buffer($near, 0);
        $name = 'stream ' . ++$this->names;
        if (count($this->pairs) < 8) {
            $this->pairs[$name] = (object) (compact('name', 'near', 'far') + ['read' => [], 'write' => []]);
        }
    }

    private function read($pair = null)
    {
        $this->watch($pair ?? self::pick($this->pairs), 'read', function ($pair) {
            $byte = (string) @fread($pair->near, 1);
            $byte === '' && $this->stop($pair, 'read');

            return $byte;
        });
    }

    private function write($pair = null)
    {
        $this->watch($pair ?? self::pick($this->pairs), 'write', function ($pair) {
            mt_rand(0, 2) || $this->stop($pair, 'write');
        });
    }

    /** Only Revolt has more than one listener for a stream. */
    private function watch($pair, $side, $work)
    {
        if ($pair && count($pair->$side) < ($this->loop->library === 'revolt' ? 3 : 1)) {
            $name = "$pair->name $side " . ++$this->names;
            $method = $side === 'read' ? 'onReadable' : 'onWritable';
            $pair->{$side}[] = $this->loop->$method($pair->near, fn () => $this->react("$name {$work($pair)}", 1));
        }
    }

    private function send()
    {
        [$pair, $bytes] = [self::pick($this->pairs), substr('abcdef', mt_rand(0, 5))];
        $pair?->far && @fwrite($pair->far, $bytes);
    }

    private function unwatch()
    {
        ($pair = self::pick($this->pairs)) && $this->stop($pair, self::pick(['read', 'write']));
    }

    /** Another listener takes the place of one that may be due in this turn. Revolt can also pause one. */
    private function renew()
    {
        $driver = $this->loop->real;
        if ($this->loop->library === 'revolt' && mt_rand(0, 2)) {
            $isStreams = fn ($id) => in_array($driver->getType($id)->name, ['Readable', 'Writable'], true);
            if ($id = self::pick(array_filter(array_slice($driver->getIdentifiers(), 3), $isStreams))) {
                mt_rand(0, 3) && $driver->disable($id);
                mt_rand(0, 3) && $driver->enable($id);
            }
        } elseif ($pair = self::pick($this->pairs)) {
            $this->stop($pair, $side = self::pick(['read', 'write']));
            $this->$side($pair);
        }
    }

    private function hangUp()
    {
        if (($pair = self::pick($this->pairs))?->far) {
            mt_rand(0, 1) ? fclose($pair->far) : stream_socket_shutdown($pair->far, STREAM_SHUT_WR);
            is_resource($pair->far) || $pair->far = null;
        }
    }

    /** Closes after cancelling, or before with the number taken anew. */
    private function close()
    {
        if ($pair = self::pick($this->pairs)) {
            unset($this->pairs[$pair->name]);
            if (mt_rand(0, 1)) {
                fclose($pair->near);
                $this->open();
            }
            array_map('call_user_func', [...$pair->read, ...$pair->write]);
            is_resource($pair->near) && fclose($pair->near);
        }
    }

    private function stop($pair, $side)
    {
        ($cancel = array_shift($pair->$side)) && $cancel();
    }

    private function timer()
    {
        $name = ++$this->names;
        $this->timers[] = $this->loop->after(mt_rand(0, 4) ? 0 : 3600, fn () => $this->react("timer $name"));
    }

    private function periodic()
    {
        [$name, $times] = [++$this->names, mt_rand(1, 4)];
        $this->timers[] = $this->loop->every(0, function ($cancel) use ($name, &$times) {
            --$times || $cancel();
            $this->react("periodic $name");
        });
    }

    private function tick()
    {
        $name = ++$this->names;
        $this->loop->soon(fn () => $this->react("tick $name"));
    }

    private function cancelTimer()
    {
        ($cancel = self::pick(array_slice($this->timers, -4))) && $cancel();
    }

    private function listen()
    {
        [$signal, $name] = [self::pick(self::SIGNALS), ++$this->names];
        // Workerman has one listener a signal.
        $key = $this->loop->library === 'workerman' ? 0 : $name;
        $listener = fn () => $this->react("signal $signal listener $name", isInHandler: true);
        $this->listeners[$signal][$key] = $this->loop->onSignal($signal, $listener);
        $this->caught[$signal] ??= $this->turn + 2;
    }

    /** After the last listener the loops differ on purpose, so the program then says what is to happen. */
    private function unlisten()
    {
        $signal = self::pick(self::SIGNALS);
        array_map('call_user_func', $this->listeners[$signal] ?? []);
        unset($this->listeners[$signal], $this->caught[$signal]);
        pcntl_signal($signal, SIG_IGN);
    }

    private function handle()
    {
        [$signal, $name] = [self::pick(self::SIGNALS), ++$this->names];
        pcntl_signal($signal, fn () => $this->react("signal $signal handler $name", isInHandler: true));
        $this->caught[$signal] = $this->turn;
    }

    private function putBack()
    {
        if ($signal = $this->pickCaught()) {
            $saved = pcntl_signal_get_handler($signal);
            pcntl_signal($signal, SIG_IGN);
            pcntl_signal($signal, $saved);
        }
    }

    private function raise()
    {
        ($signal = $this->pickCaught()) && posix_kill(getmypid(), $signal);
    }

    private function callHandler()
    {
        ($signal = $this->pickCaught()) && pcntl_signal_get_handler($signal)($signal, ['signo' => $signal]);
    }

    private function dispatch()
    {
        pcntl_signal_dispatch();
    }

    private function pickCaught()
    {
        return self::pick(array_keys(array_filter($this->caught, fn ($turn) => $turn <= $this->turn)));
    }

    /** The child plays a few turns on the streams that it shares, while its parent waits. */
    private function fork()
    {
        if ($this->role !== 'parent') {
            return;
        }
        if ($child = pcntl_fork()) {
            pcntl_waitpid($child, $status);
            echo "child's status $status\n";
        } else {
            [$this->role, $this->lastTurn] = ['child', $this->turn + mt_rand(1, 6)];
            pcntl_alarm(30);
            mt_rand(0, 1) && $this->raise();
        }
    }

    private static function pick($choices)
    {
        return $choices ? array_values($choices)[mt_rand(0, count($choices) - 1)] : null;
    }
}
