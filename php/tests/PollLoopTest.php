<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\React\PollLoop;
use Poll\Tests\Support\Process;

/** What is particular to ReactPHP. */
final class PollLoopTest extends TestCase
{
    /**
     * @testWith ["", "fired", 0]
     *           ["Poll\\React\\PollLoop::install();", "fired", 0]
     *           ["Loop::run(); echo ', ended';", "fired, ended", 0]
     *           ["Loop::run(); Loop::addTimer(0, fn () => print ' again');", "fired", 0]
     *           ["Loop::stop();", "", 0]
     *           ["Loop::get()->stop();", "fired", 0]
     *           ["@trigger_error('harmless');", "fired", 0]
     *           ["Loop::futureTick(fn () => exit(3));", "", 3]
     *           ["throw new Exception();", "", 255]
     */
    public function testRunsAtTheEndOfTheScriptAsTheDefaultLoopDoes($ending, $output, $status)
    {
        $install = 'Poll\React\PollLoop::install();';
        foreach ([['0', ''], ['0', $install], ['1', $install]] as [$switch, $beginning]) {
            $process = Process::snippet(
                "use React\\EventLoop\\Loop; $beginning Loop::addTimer(0.01, fn () => print 'fired'); $ending",
                ['-ddisplay_errors=0', '-dlog_errors=0'],
                ['POLL_AUTO_INSTALL' => $switch],
            );

            self::assertSame([$status, $output], [$process->wait(), $process->output()], $beginning);
        }
    }

    public function testInstallSetsTheGlobalLoop()
    {
        $process = Process::snippet('var_export(Poll\React\PollLoop::install() === React\EventLoop\Loop::get());');

        self::assertSame('true', $process->succeed());
    }

    public function testTheFirstListenerOfAStreamStaysAndTicksComeBeforeIt()
    {
        $loop = new PollLoop();
        $stream = tmpfile();
        $loop->addWriteStream($stream, function ($stream) use ($loop) {
            echo 'first';
            $loop->removeWriteStream($stream);
        });
        $loop->addWriteStream($stream, fn () => print 'second');
        $loop->futureTick(fn () => print 'tick ');

        $this->expectOutputString('tick first');
        $loop->run();
    }

    public function testAnExceptionLosesNoTimerOrStreamOfItsTurn()
    {
        $loop = new PollLoop();
        $loop->addWriteStream(tmpfile(), function ($stream) use ($loop) {
            $loop->removeWriteStream($stream);
            throw new \DomainException('stream ');
        });
        $loop->addTimer(0, fn () => throw new \DomainException('timer '));
        $loop->addTimer(0, fn () => print 'second ');

        $this->expectOutputString('timer second stream ');
        for ($run = 0; $run < 3; $run++) {
            try {
                $loop->run();
            } catch (\DomainException $exception) {
                echo $exception->getMessage();
            }
        }
    }

    public function testACallbackMayRunTheLoopToAwaitATimerOfItsBatch()
    {
        $loop = new PollLoop();
        $loop->addTimer(0, function () use ($loop) {
            $loop->run();
            echo 'outer';
        });
        $loop->addTimer(0, fn () => print 'inner ');
        usleep(1000);

        $this->expectOutputString('inner outer');
        $loop->run();
    }

    /** With react/async, `await(sleep(0))` suspends the loop's fiber in a timer, and is meant to let one turn pass. */
    public function testStreamsGetATurnBetweenChainedTimersAfterTheLoopRanBesideItsSuspendedFiber()
    {
        $loop = new PollLoop();
        $fiber = new \Fiber($loop->run(...));
        $sleep = function () use ($loop, $fiber) {
            $loop->addTimer(0, fn () => \Fiber::suspend());
            $fiber->isStarted() ? $fiber->resume() : $fiber->start();
        };
        $sleep();
        $loop->addTimer(0, fn () => null);
        $loop->run();
        $loop->addWriteStream(tmpfile(), function () use (&$turns) {
            $turns++;
        });
        for ($round = 0; $round < 10; $round++) {
            $turns = 0;
            $sleep();
            self::assertGreaterThan(0, $turns, "Round $round");
        }
    }

    public function testAStreamsListenerMayRunTheLoopAndEachDueTimerFiresOnce()
    {
        $loop = new PollLoop();
        $loop->addWriteStream(tmpfile(), function ($stream) use ($loop) {
            $loop->removeWriteStream($stream);
            $loop->addTimer(0, fn () => print 'single ');
            $loop->addPeriodicTimer(0, fn () => [print 'periodic ', $loop->stop()]);
            $loop->run();
            echo 'outer';
        });

        $this->expectOutputString('single periodic outer');
        $loop->run();
    }

    public function testEachListenerOfASignalIsCalledOnce()
    {
        $loop = new PollLoop();
        $one = fn () => print 'one ';
        $other = function ($signal) use ($loop, $one, &$other) {
            echo $signal;
            $loop->removeSignal($signal, $one);
            $loop->removeSignal($signal, $other);
        };
        array_map($loop->addSignal(...), [SIGUSR2, SIGUSR2, SIGUSR2], [$one, $one, $other]);
        $loop->removeSignal(SIGUSR2, fn () => 'never added');
        $loop->futureTick(fn () => posix_kill(getmypid(), SIGUSR2));

        $this->expectOutputString('one ' . SIGUSR2);
        $loop->run();
    }

    public function testASignalsListenerIsKnownAgainAndCalledInWeakMode()
    {
        $loop = new PollLoop();
        $listener = new class () {
            public function hear(string $signal)
            {
                var_export($signal);
            }
        };
        $loop->addSignal(SIGUSR2, $listener->hear(...));
        $loop->addSignal(SIGUSR2, $listener->hear(...));
        $loop->addTimer(0, fn () => $loop->removeSignal(SIGUSR2, $listener->hear(...)));
        posix_kill(getmypid(), SIGUSR2);

        $this->expectOutputString("'" . SIGUSR2 . "'");
        $loop->run();
    }

    public function testAChildThatNeverRunsTheLoopStillHearsItsSignal()
    {
        $process = Process::snippet('
            (new Poll\React\PollLoop())->addSignal(SIGTERM, fn () => print "dropped");
            ($loop = new Poll\React\PollLoop())->addSignal(SIGTERM, fn () => exit("heard"));
            if ($child = pcntl_fork()) {
                pcntl_waitpid($child, $status);
            } else {
                posix_kill(getmypid(), SIGTERM);
                echo "went on";
            }
        ');

        self::assertSame('heard', $process->succeed());
    }

    public function testATickMayRunTheLoop()
    {
        $loop = new PollLoop();
        $loop->futureTick(fn () => [$loop->run(), print 'outer']);
        $loop->futureTick(fn () => print 'inner ');

        $this->expectOutputString('inner outer');
        $loop->run();
    }

    /**
     * @testWith [true]
     *           [false]
     */
    public function testTheErrorHandlerGetsAClosedStreamOnceAndTheLoopGoesOn($isClosedFirst)
    {
        $loop = new PollLoop();
        $loop->setErrorHandler(function ($error) use (&$messages) {
            $messages[] = $error->getMessage();
        });
        $stream = tmpfile();
        $isClosedFirst && fclose($stream);
        $loop->addReadStream($stream, fn () => print 'read');
        $loop->addWriteStream($stream, fn () => print 'write');
        $isClosedFirst || fclose($stream);
        $loop->addTimer(0.005, fn () => print 'went on');

        $this->expectOutputString('went on');
        $loop->run();
        self::assertCount(1, $messages);
        self::assertStringMatchesFormat('Stream #' . (int) $stream . ' was closed%s' . __FILE__ . ':%s', $messages[0]);
    }

    public function testTheErrorHandlerGetsNoExceptionOfAListenerAndCanBeUnset()
    {
        $loop = new PollLoop();
        $loop->setErrorHandler(fn () => self::fail('The handler ran'));
        $loop->addWriteStream($stream = tmpfile(), fn () => throw new \DomainException());
        try {
            $loop->run();
        } catch (\DomainException) {
            $loop->setErrorHandler(null);
            fclose($stream);
        }

        $this->expectExceptionMessage('was closed');
        $loop->run();
    }

    public function testAHandleKeepsItsFirstListenerAndIsRemovedAfterItsOnlyReport()
    {
        $loop = new PollLoop();
        $loop->addHandle($timer = new \TimerHandle(1), fn () => print 'first');
        $loop->addHandle($timer, fn () => print 'second');

        $this->expectOutputString('first');
        $loop->run();
    }

    public function testADumpTakesEveryKindOfCallable()
    {
        $loop = new PollLoop();
        $magic = new class () {
            public function __call($name, $arguments)
            {
            }

            public function __invoke()
            {
            }
        };
        $callbacks = ['strlen', [$this, __FUNCTION__], Process::class . '::php', $magic, [$magic, 'any'], 'missing', 7];
        array_map($loop->futureTick(...), $callbacks);

        self::assertStringMatchesFormat(
            'strlen|%sPollLoopTest.php:%d|%sProcess.php:%d|%sPollLoopTest.php:%d|class@%a::any|missing|7',
            implode('|', $loop->__debugInfo()['ticks']),
        );
    }

    public function testALoopThatIsDroppedClosesItsStreamsAtOnce()
    {
        [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        $loop = new PollLoop();
        $loop->addReadStream($near, 'fclose');
        $loop->addSignal(SIGWINCH, 'intval');
        $loop->addTimer(60, 'is_object');
        unset($near, $loop);

        self::assertTrue(feof($far));
    }

    public function testWhatIsRefusedDoesNotKeepTheLoopRunning()
    {
        $loop = new PollLoop();
        $attempts = [
            \PollException::class => fn () => $loop->addReadStream(fopen('php://memory', 'r'), 'fclose'),
            \TypeError::class => fn () => $loop->addWriteStream('STDOUT', 'fclose'),
            \ValueError::class => fn () => $loop->addSignal(SIGKILL, 'intval'),
        ];
        foreach ($attempts as $expected => $attempt) {
            $refusal = null;
            try {
                $attempt();
            } catch (\Throwable $refusal) {
            }
            self::assertInstanceOf($expected, $refusal);
        }
        $loop->run();
    }
}
