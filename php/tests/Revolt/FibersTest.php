<?php

namespace Poll\Tests\Revolt;

use Fiber;
use PHPUnit\Framework\TestCase;
use Poll\Revolt\PollDriver;
use Poll\Tests\Support\Process;
use Revolt\EventLoop\Driver\StreamSelectDriver;
use Revolt\EventLoop\UncaughtThrowable;
use WeakReference;

/** The lives of fibers and suspensions. Revolt's own driver takes the same tests wherever it can. */
final class FibersTest extends TestCase
{
    public static function drivers()
    {
        return ['ours' => [PollDriver::class], 'stock' => [StreamSelectDriver::class]];
    }

    /** @dataProvider drivers */
    public function testAFiberThatNothingCanResumeIsCollectedWhileTheLoopRuns($class)
    {
        $driver = new $class();
        $abandon = function ($suspend) {
            try {
                $suspend();
            } finally {
                echo 'unwound ';
            }
        };
        $driver->defer(fn () => $abandon(Fiber::suspend(...)));
        $driver->defer(fn () => $abandon($driver->getSuspension()->suspend(...)));
        $driver->defer(function () {
            gc_collect_cycles();
            echo 'last';
        });

        $this->expectOutputString('unwound unwound last');
        $driver->run();
    }

    /** @dataProvider drivers */
    public function testADeadlockSaysWhereEachFiberStands($class)
    {
        $driver = new $class();
        $line = __LINE__ + 2;
        $driver->queue(function () use ($driver, &$kept) {
            ($kept = $driver->getSuspension())->suspend();
        });

        $this->expectExceptionMessageMatches('/fiber deadlock.*:\n\n#0 .*\n#1 \S*FibersTest.php:' . $line . ' /');
        $driver->getSuspension()->suspend();
    }

    /** @dataProvider drivers */
    public function testGarbageMayResumeMain($class)
    {
        $driver = new $class();
        $cycle = new class ($main = $driver->getSuspension()) {
            public $self;

            public function __construct(private $main)
            {
                $this->self = $this;
            }

            public function __destruct()
            {
                $this->main->resume('collected');
            }
        };
        $driver->defer(function () use (&$cycle) {
            $cycle = null;
        });

        self::assertSame('collected', $main->suspend());
    }

    /** @dataProvider drivers */
    public function testAMicrotaskIsTheOnlyOwnerOfItsArguments($class)
    {
        $driver = new $class();
        $driver->queue(function ($object) {
            $reference = WeakReference::create($object);
            unset($object);
            self::assertNull($reference->get());
        }, new \stdClass());
        $driver->run();
    }

    /** @dataProvider drivers */
    public function testAProgramsOwnFiberSuspendsAndItsErrorIsReported($class)
    {
        $driver = new $class();
        (new Fiber(function () use ($driver) {
            $suspension = $driver->getSuspension();
            self::assertSame($suspension, $driver->getSuspension());
            $driver->defer(fn () => $suspension->resume('in my fiber'));
            throw new \LogicException($suspension->suspend());
        }))->start();

        $this->expectException(UncaughtThrowable::class);
        $this->expectExceptionMessage('in my fiber');
        $driver->run();
    }

    /** @dataProvider drivers */
    public function testTheErrorHandlerMaySuspend($class)
    {
        $driver = new $class();
        $driver->setErrorHandler(function ($error) use ($driver) {
            $driver->delay(0, ($suspension = $driver->getSuspension())->resume(...));
            $suspension->suspend();
            echo $error->getMessage();
        });
        $driver->defer(fn () => throw new \Exception('handled'));
        $driver->defer(function () {
            echo 'next, ';
        });

        $this->expectOutputString('next, handled');
        $driver->run();
    }

    /** @dataProvider drivers */
    public function testTheLoopWorksAtShutdownAfterExitInACallback($class)
    {
        $process = Process::snippet('
            $driver = new ' . $class . '();
            register_shutdown_function(function () use ($driver) {
                var_export($driver->isRunning());
                $driver->delay(0.001, ($main = $driver->getSuspension())->resume(...));
                $main->suspend();
                echo " resumed";
            });
            $driver->defer(fn () => exit());
            $driver->defer(function () {
                echo " deferred";
            });
            $driver->run();
        ');

        self::assertSame('false deferred resumed', $process->succeed());
    }

    public function testASuspensionThatOutlivesItsCallbackWakesNoOther()
    {
        $driver = new PollDriver();
        $driver->queue(function () use ($driver, &$stale, &$first) {
            $first = Fiber::getCurrent();
            $driver->defer(($stale = $driver->getSuspension())->resume(...));
            $stale->suspend();
        });
        $driver->delay(0, function () use ($driver, &$stale, &$first) {
            $driver->queue(function () use ($driver, &$first) {
                self::assertSame($first, Fiber::getCurrent());
                $driver->getSuspension()->suspend();
            });
            $driver->queue(fn () => $stale->resume());
            $driver->getSuspension()->suspend();
        });

        $this->expectExceptionMessage('Must call suspend() before calling resume()');
        $driver->run();
    }

    public function testFibersAreReusedAndAnIdleLoopFreesThem()
    {
        $driver = new PollDriver();
        $fibers = new \WeakMap();
        $task = function ($left) use ($driver, $fibers, &$task, &$made) {
            $fibers[Fiber::getCurrent()] ??= ++$made;
            $driver->defer(($suspension = $driver->getSuspension())->resume(...));
            $suspension->suspend();
            $left && $driver->queue($task, $left - 1);
        };
        for ($i = 0; $i < 10; $i++) {
            $driver->queue($task, 20);
        }
        $driver->repeat(0.1, fn ($id) => count($fibers) <= 1 ? $driver->cancel($id) : null);
        $driver->unreference($driver->delay(30, fn () => self::fail('The spare fibers were kept')));
        $driver->run();

        self::assertLessThan(25, $made);
        self::assertCount(0, $fibers);
    }
}
