<?php

namespace Poll\Tests\Revolt;

use PHPUnit\Framework\TestCase;
use Poll\Revolt\PollDriver;
use Poll\Tests\Support\Process;
use Revolt\EventLoop\Driver\StreamSelectDriver;

/** Whole programs, which print the same on PollDriver as on Revolt's own driver. */
final class SameProgramsTest extends TestCase
{
    private const PRELUDE = '
        use Revolt\EventLoop as Loop;

        final class Destructor
        {
            public $cycle;

            public function __construct(private Closure $action, bool $isCyclic = false)
            {
                $this->cycle = $isCyclic ? $this : null;
            }

            public function __destruct()
            {
                ($this->action)();
            }
        }

        function say($word)
        {
            return function () use ($word) {
                echo "$word ";
            };
        }

        function ticks($count)
        {
            while ($count--) {
                Loop::defer(($suspension = Loop::getSuspension())->resume(...));
                $suspension->suspend();
            }
        }

        function attempt($action)
        {
            try {
                $action();
            } catch (Throwable $error) {
                echo "caught ", ($error->getPrevious() ?? $error)->getMessage(), " ";
            }
        }
    ';

    /** @dataProvider programs */
    public function testItPrintsTheSame($code, $expected)
    {
        foreach ([StreamSelectDriver::class, PollDriver::class] as $driver) {
            $process = Process::snippet(self::PRELUDE . $code, environment: ['REVOLT_DRIVER' => $driver]);

            self::assertSame($expected, trim($process->succeed()), $driver);
        }
    }

    public static function programs()
    {
        yield 'garbage reports a failure before run() returns, as an unhandled future does' => ['
            Loop::defer(function () {
                new Destructor(fn () => Loop::queue(fn () => throw new Exception("unhandled")), true);
            });
            attempt(Loop::run(...));
        ', 'caught unhandled'];

        yield 'after stop(), garbage is collected but the loop does not go on' => ['
            Loop::defer(function () {
                new Destructor(fn () => say("collected")(Loop::defer(say("late"))), true);
                Loop::getDriver()->stop();
            });
            Loop::run();
            echo "end";
        ', 'collected end'];

        yield 'an abandoned fiber unwinds before run() returns' => ['
            Loop::queue(function () {
                try {
                    Loop::getSuspension()->suspend();
                } finally {
                    Loop::queue(say("unwound"));
                }
            });
            Loop::run();
            echo "end";
        ', 'unwound end'];

        yield 'a fiber that is abandoned after it has resumed {main} is collected' => ['
            $main = Loop::getSuspension();
            Loop::defer(function () use ($main) {
                $main->resume();
                try {
                    Loop::getSuspension()->suspend();
                } finally {
                    echo "unwound ";
                }
            });
            $main->suspend();
            gc_collect_cycles();
            echo Loop::getDriver()->isRunning() ? "running" : "ended";
        ', 'unwound running'];

        yield 'a deadlock report has a fiber that waits on something else than its suspension' => ['
            Loop::queue(function () use (&$kept) {
                $kept = [Loop::getSuspension(), Fiber::getCurrent()];
                Fiber::suspend();
            });
            try {
                Loop::getSuspension()->suspend();
            } catch (Error $error) {
                echo preg_match_all("/^#0 .* Fiber::suspend/m", $error->getMessage()), " fiber";
            }
        ', '1 fiber'];

        yield 'a fiber that {main} resumes does not go on to run the loop' => ['
            $main = Loop::getSuspension();
            Loop::defer(function () use ($main) {
                Loop::defer(say("next tick"));
                $main->resume(Fiber::getCurrent());
                Fiber::suspend();
                echo "resumed ";
            });
            $main->suspend()->resume();
            echo "main ";
            Loop::run();
        ', 'resumed main next tick'];

        yield 'fiber-local storage is cleared before the closure is released' => ['
            $local = new Revolt\EventLoop\FiberLocal(fn () => "unset");
            $destructor = new Destructor(fn () => print $local->get());
            Loop::defer(function () use ($local, $destructor) {
                $local->set("set");
            });
            unset($destructor);
            Loop::run();
        ', 'unset'];

        yield 'what a deferred callback makes ready comes after what it defers' => ['
            [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            Loop::onReadable($near, fn ($id) => say("read")(Loop::cancel($id)));
            Loop::unreference(Loop::onSignal(SIGUSR1, say("signal")));
            Loop::defer(function () use ($far) {
                fwrite($far, "x");
                posix_kill(getmypid(), SIGUSR1);
                Loop::defer(say("deferred"));
            });
            Loop::run();
        ', 'deferred signal read'];

        yield 'a signal that has come outlasts disabling, enabling and replacing its callback' => ['
            $first = Loop::onSignal(SIGUSR1, say("first"));
            ticks(1);
            posix_kill(getmypid(), SIGUSR1);
            Loop::enable(Loop::disable($first));
            ticks(3);
            posix_kill(getmypid(), SIGUSR1);
            Loop::cancel($first);
            Loop::onSignal(SIGUSR1, say("second"));
            ticks(3);
        ', 'first second'];

        yield 'a signal is forgotten after a tick without a callback' => ['
            $first = Loop::onSignal(SIGUSR1, say("first"));
            ticks(1);
            posix_kill(getmypid(), SIGUSR1);
            Loop::cancel($first);
            ticks(2);
            Loop::onSignal(SIGUSR1, say("second"));
            ticks(3);
            echo "end";
        ', 'end'];

        yield 'the error handler suspends and then throws' => ['
            Loop::setErrorHandler(function () {
                ticks(1);
                throw new Exception("handler");
            });
            Loop::defer(fn () => throw new Exception("callback"));
            Loop::defer(say("next"));
            attempt(fn () => ticks(5));
            ticks(1);
            echo "end";
        ', 'next caught handler end'];

        yield 'the loop goes on after the destructor of a closure has thrown' => ['
            $destructor = new Destructor(fn () => throw new Exception("destructor"));
            Loop::defer(function () use ($destructor) {
            });
            unset($destructor);
            Loop::defer(say("next"));
            attempt(Loop::run(...));
            Loop::run();
        ', 'caught destructor next'];

        yield 'the loop works at shutdown after exit() in the error handler' => ['
            register_shutdown_function(fn () => say("end")(ticks(1)));
            Loop::setErrorHandler(fn () => exit());
            Loop::queue(fn () => throw new Exception());
            Loop::queue(say("queued"));
            Loop::run();
        ', 'queued end'];

        yield 'a child replaces the driver, and the parent keeps its signal' => ['
            Loop::unreference(Loop::onSignal(SIGUSR1, say("parent")));
            Loop::defer(fn () => null);
            Loop::run();
            if (pcntl_fork() === 0) {
                Loop::setDriver(new (Loop::getDriver()::class)());
                Loop::onSignal(SIGUSR1, say("child"));
                ticks(1);
            }
            pcntl_wait($status);
            posix_kill(getmypid(), SIGUSR1);
            ticks(3);
        ', 'child parent'];
    }
}
