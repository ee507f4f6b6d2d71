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

    /** @dataProvider all */
    public function testTakesTheSignalsThatAHandleRefuses(...$kind)
    {
        self::assertPrints('profiled', $kind, '
            $loop->onSignal(SIGPROF, fn () => raise(SIGALRM));
            $loop->onSignal(SIGALRM, fn () => exit("profiled"));
            $loop->after(0.001, fn () => raise(SIGPROF));
        ');
    }

    /** @dataProvider all */
    public function testAListenerRunsWhenPcntlDispatchesExceptOnRevolt(...$kind)
    {
        $expected = ['react' => 'listener', 'workerman' => 'raised listener', 'revolt' => 'raised dispatched listener'];
        self::assertPrints($expected[$kind[0]], $kind, '
            $loop->onSignal(SIGTERM, fn () => exit("listener"));
            $loop->after(0.001, fn () => [raise(), print "raised ", pcntl_signal_dispatch(), print "dispatched "]);
        ');
    }

    /** @dataProvider ours */
    public function testASignalThatPcntlDropsBehindAThrowingHandlerStillComes(...$kind)
    {
        self::assertPrints('thrown listener end', $kind, '
            pcntl_signal(SIGUSR1, fn () => throw new DomainException("thrown "));
            $loop->onSignal(SIGTERM, fn () => [print "listener ", $loop->after(0.02, fn () => exit("end"))]);
            $loop->after(0.001, function () {
                $wasAsync = pcntl_async_signals(false);
                array_map("raise", [SIGUSR1, SIGTERM]);
                try {
                    pcntl_signal_dispatch();
                } catch (DomainException $thrown) {
                    echo $thrown->getMessage();
                }
                pcntl_async_signals($wasAsync);
            });
        ');
    }

    /** @dataProvider all */
    public function testOnlyTheLatestLoopHearsASignal(...$kind)
    {
        self::assertPrints('latest end', $kind, '
            $loop->onSignal(SIGTERM, fn () => print "first ");
            $loop->after(0.001, function () use ($loop) {
                $GLOBALS["other"] = new React\EventLoop\StreamSelectLoop();
                str_starts_with($loop->real::class, "Poll") && $GLOBALS["other"] = new Poll\React\PollLoop();
                $GLOBALS["other"]->addSignal(SIGTERM, fn () => print "latest ");
                raise();
                $loop->after(0.02, fn () => exit("end"));
            });
        ');
    }

    public static function withAndWithoutPcntl()
    {
        $disabled = '-ddisable_functions=' . implode(',', get_extension_funcs('pcntl'));
        foreach (['react', 'revolt', 'workerman'] as $library) {
            yield "$library with pcntl" => [$library, []];
            yield "$library without" => [$library, [$disabled]];
        }
    }

    /** @dataProvider withAndWithoutPcntl */
    public function testEvenTheFirstSignalNeedsNoFreeDescriptor($library, $options)
    {
        self::assertPrints('heard', [$library, 'auto'], '
            $loop->after(0, function () use ($loop) {
                posix_setrlimit(POSIX_RLIMIT_NOFILE, 64, 64);
                while ($GLOBALS["files"][] = @fopen("/dev/null", "r"));
                $loop->onSignal(SIGTERM, fn () => exit("heard"));
                $loop->after(0.001, fn () => raise());
            });
            class_exists(Revolt\EventLoop\FiberLocal::class);
        ', $options);
    }

    /** @dataProvider withAndWithoutPcntl */
    public function testAllSignalsTogetherTakeTwoDescriptors($library, $options)
    {
        self::assertPrints('2', [$library, 'auto'], '
            $before = count(scandir("/dev/fd"));
            $other = new Poll\Tests\Support\AnyLoop($loop->library, "poll");
            foreach ([SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGTERM, SIGTSTP, SIGIO] as $signal) {
                $other->onSignal($signal, fn () => null);
            }
            $other->after(0.001, fn () => exit((string) (count(scandir("/dev/fd")) - $before)));
            $other->run();
        ', $options);
    }

    /** @dataProvider all */
    public function testNeedsNoFunctionThatTheStockLoopDoesWithout(...$kind)
    {
        $needed = ['pcntl_signal', 'pcntl_signal_dispatch', 'posix_kill', 'posix_getpid'];
        $others = ['getmypid', 'getrusage', 'stream_socket_get_name', ...($kind[0] === 'revolt' ? [] : ['hrtime'])];
        $disabled = array_diff([...get_extension_funcs('pcntl'), ...get_extension_funcs('posix'), ...$others], $needed);
        self::assertPrints('heard', $kind, '
            $cancel = $loop->onSignal(SIGHUP, fn () => null);
            $loop->onSignal(SIGTERM, fn () => exit("heard"));
            $loop->every(0.001, fn () => [$cancel(), posix_kill(posix_getpid(), SIGTERM)]);
        ', ['-ddisable_functions=' . implode(',', $disabled)]);
    }

    /** @dataProvider all */
    public function testAListenerGuardsTheProcessThroughTheDestructors(...$kind)
    {
        $process = AnyLoop::spawn($kind, self::PROLOGUE . '
            $loop->onSignal(SIGTERM, fn () => null);
            $loop->after(0.001, function () use (&$kept) {
                $kept = [array_map(fn () => new stdClass(), range(1, 200))];
                $GLOBALS["kept"][] = $last = new class () {
                    public $cycle;

                    public function __destruct()
                    {
                        raise();
                    }
                };
                $last->cycle = $last;
                exit();
            });
            $loop->run();
        ');

        // Revolt gives its signals back in its own destructor.
        self::assertSame($kind[0] === 'revolt' ? -SIGTERM : 0, $process->wait());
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

    public static function interruptions()
    {
        foreach (['react', 'revolt', 'workerman'] as $library) {
            foreach (['throw', 'run', 'exit'] as $way) {
                yield "$library, $way" => [$library, 'auto', $way];
            }
        }
    }

    /** @dataProvider interruptions */
    public function testAnAsynchronousHandlerMayLeaveOrRunTheLoopAtAnyInstruction(...$arguments)
    {
        self::assertSame('whole', Process::php(__DIR__ . '/Programs/cut-short.php', ...$arguments)->succeed());
    }

    private static function assertPrints($expected, $kind, $code, $options = [])
    {
        $process = AnyLoop::spawn($kind, self::PROLOGUE . $code . '$loop->run();', $options);

        self::assertSame($expected, $process->succeed());
    }
}
