<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\AnyLoop;
use Poll\Tests\Support\Process;

/** Signals on all three loops, beside pcntl and forks. The stock loops take the same tests wherever they can. */
final class SignalsTest extends TestCase
{
    /** Gives each program raise(), and ends one that has lost its signal. */
    private const PROLOGUE = '
        function raise($signal = SIGTERM) { posix_kill(getmypid(), $signal); }
        $loop->after(20, fn () => exit("timed out"));
    ';

    public static function ours()
    {
        return AnyLoop::ours();
    }

    public static function all()
    {
        return AnyLoop::all();
    }

    public static function restoring()
    {
        return AnyLoop::ours(['react', 'revolt']);
    }

    /** @dataProvider all */
    public function testAListenerReplacesAnEarlierHandlerAndRunsOnce(...$kind)
    {
        self::assertPrints('listener end', $kind, '
            pcntl_async_signals(true);
            pcntl_signal(SIGTERM, fn () => print "earlier ");
            $loop->onSignal(SIGTERM, function () use ($loop) {
                echo "listener ";
                $loop->after(0.02, fn () => exit("end"));
            });
            $loop->after(0.001, fn () => raise());
        ');
    }

    /** @dataProvider all */
    public function testDifferentSignalsKeepTheirOrder(...$kind)
    {
        self::assertPrints('2 1 2 2 1 h 2 1 ', $kind, '
            $loop->onSignal(SIGUSR1, fn () => print "1 ");
            $loop->onSignal(SIGUSR2, fn () => print "2 ");
            $loop->onSignal(SIGTERM, fn () => exit());
            $loop->after(0.001, function () use ($loop) {
                array_map("raise", [SIGUSR2, SIGUSR1, SIGUSR2, SIGUSR2, SIGUSR1]);
                $loop->onSignal(SIGHUP, fn () => print "h ");
                $loop->after(0.001, fn () => array_map("raise", [SIGHUP, SIGUSR2, SIGUSR1, SIGTERM]));
            });
        ');
    }

    /** @dataProvider all */
    public function testALaterHandlerOutlastsChangesToOtherSignals(...$kind)
    {
        self::assertPrints('later', $kind, '
            $loop->onSignal(SIGTERM, fn () => exit("listener"));
            $cancel = $loop->onSignal(SIGUSR1, fn () => null);
            $loop->after(0.001, function () use ($loop, $cancel) {
                pcntl_signal(SIGTERM, fn () => exit("later"));
                $loop->onSignal(SIGUSR2, fn () => null);
                $loop->after(0.001, fn () => [$cancel(), raise()]);
            });
        ');
    }

    /** @dataProvider all */
    public function testALibraryMaySaveTheHandlerAndPutItBack(...$kind)
    {
        self::assertPrints('listener end', $kind, '
            $loop->onSignal(SIGTERM, function () use ($loop) {
                echo "listener ";
                $loop->after(0.02, fn () => exit("end"));
            });
            $loop->after(0.001, function () {
                $saved = pcntl_signal_get_handler(SIGTERM);
                pcntl_signal(SIGTERM, fn () => print "library ");
                pcntl_signal(SIGTERM, $saved);
                raise();
            });
        ');
    }

    /** @dataProvider all */
    public function testALaterHandlerMayCallOurs(...$kind)
    {
        self::assertPrints('later listener', $kind, '
            $loop->onSignal(SIGTERM, fn () => exit("listener"));
            $loop->after(0.001, function () {
                $saved = pcntl_signal_get_handler(SIGTERM);
                pcntl_signal(SIGTERM, function (...$arguments) use ($saved) {
                    echo "later ";
                    $saved(...$arguments);
                });
                raise();
            });
        ');
    }

    /** @dataProvider all */
    public function testAChildKeepsTheListenerBeforeItHasUsedTheLoop(...$kind)
    {
        self::assertPrints('child 0', $kind, '
            $loop->onSignal(SIGTERM, fn () => exit("child "));
            $loop->after(0.001, function () {
                if ($child = pcntl_fork()) {
                    pcntl_waitpid($child, $status);
                    exit("$status");
                }
                raise();
            });
        ');
    }

    /** @dataProvider ours */
    public function testAChildGetsNoSignalThatWasItsParents(...$kind)
    {
        // The stream and three signals come in one batch, and the first callback of each kind forks.
        self::assertPrints('parent parent parent ', $kind, '
            [$parent, $heard, $forks] = [getmypid(), 0, []];
            $fork = function ($name) use ($loop, $parent, &$forks) {
                if (getmypid() === $parent && !isset($forks[$name])) {
                    ($forks[$name] = pcntl_fork())
                        ? pcntl_waitpid($forks[$name], $status)
                        : $loop->after(0.02, fn () => exit());
                }
            };
            $loop->onSignal(SIGTERM, function () use ($loop, $parent, $fork, &$heard) {
                echo getmypid() === $parent ? "parent " : "child ";
                $fork("signal");
                ++$heard === 3 && $loop->after(0.001, fn () => exit());
            });
            [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $loop->onReadable($near, fn ($cancel) => [$cancel(), $fork("stream")]);
            $loop->after(0.001, fn () => [fwrite($far, "x"), raise(), raise(), raise()]);
        ');
    }

    /** @dataProvider all */
    public function testTakesTheSignalsThatAHandleRefuses(...$kind)
    {
        self::assertPrints('profiled', $kind, '
            $loop->onSignal(SIGPROF, fn () => raise(SIGALRM));
            $loop->onSignal(SIGALRM, fn () => exit("profiled"));
            $loop->after(0.001, fn () => raise(SIGPROF));
        ');
    }

    /** @dataProvider ours */
    public function testAListenerWaitsForTheRunningCallback(...$kind)
    {
        self::assertPrints('callback listener', $kind, '
            pcntl_async_signals(true);
            $loop->onSignal(SIGTERM, fn () => exit("listener"));
            $loop->after(0.001, fn () => [raise(), usleep(1000), print "callback "]);
        ');
    }

    /** @dataProvider ours */
    public function testAProcOpenChildDiesOfASigtermSentAtOnce(...$kind)
    {
        self::assertPrints(str_repeat(SIGTERM . ' ', 30), $kind, '
            $loop->onSignal(SIGTERM, fn () => print "listener ");
            $loop->after(0.001, function () {
                for ($i = 0; $i < 30; $i++) {
                    proc_terminate($child = proc_open(["sleep", "2"], [], $pipes));
                    echo proc_close($child), " ";
                }
                exit();
            });
        ');
    }

    /** @dataProvider restoring */
    public function testTheEarlierHandlerReturnsAfterTheLastListenerOfTheLastLoop(...$kind)
    {
        self::assertPrints('earlier', $kind, '
            pcntl_async_signals(true);
            pcntl_signal(SIGTERM, fn () => exit("earlier"));
            $first = $loop->onSignal(SIGTERM, fn () => print "first ");
            $loop->after(0.001, function () use ($first) {
                $other = new Poll\React\PollLoop();
                $other->addSignal(SIGTERM, $second = fn () => print "second ");
                $first();
                $other->removeSignal(SIGTERM, $second);
                raise();
            });
        ');
    }

    /** @dataProvider restoring */
    public function testABrokenPipeStaysHarmlessAfterItsListener(...$kind)
    {
        self::assertPrints('alive', $kind, '
            $cancel = $loop->onSignal(SIGPIPE, fn () => null);
            $loop->after(0.001, fn () => [$cancel(), raise(SIGPIPE), exit("alive")]);
        ');
    }

    /** @dataProvider restoring */
    public function testAListenerLeavesTheProgramsOwnSignalHandleWorking(...$kind)
    {
        self::assertPrints('handle', $kind, '
            $loop->onHandle(new SignalHandle([SIGTERM]), fn () => exit("handle"));
            $loop->after(0.001, function () use ($loop) {
                $cancel = $loop->onSignal(SIGTERM, fn () => null);
                $loop->after(0.001, fn () => [$cancel(), raise()]);
            });
        ');
    }

    /** @dataProvider ours */
    public function testAsynchronousHandlersMayAddAndCancelAtAnyMoment(...$kind)
    {
        $process = Process::php(__DIR__ . '/Programs/interrupted.php', ...$kind);

        self::assertSame("consistent\n", $process->succeed());
    }

    private static function assertPrints($expected, $kind, $code)
    {
        self::assertSame($expected, AnyLoop::spawn($kind, self::PROLOGUE . $code . '$loop->run();')->succeed());
    }
}
