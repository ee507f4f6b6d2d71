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
        $driver->queue(function () use ($driver, &$stale) {
            $driver->defer(($stale = $driver->getSuspension())->resume(...));
            $stale->suspend();
        });
        $driver->delay(0, function () use ($driver, &$stale) {
            $driver->queue(fn () => $driver->getSuspension()->suspend());
            $driver->queue(fn () => $stale->resume());
            $driver->getSuspension()->suspend();
        });

        $this->expectExceptionMessage('Must call suspend() before calling resume()');
        $driver->run();
    }

    public static function references()
    {
        foreach (self::drivers() as $name => [$class]) {
            yield "$name, strong" => [$class, fn ($fiber) => fn () => $fiber];
            yield "$name, weak" => [$class, fn ($fiber) => WeakReference::create($fiber)->get(...)];
        }
    }

    /** @dataProvider references */
    public function testAFiberThatIsReferredToServesNoLaterCallbackAndIsNotKept($class, $refer)
    {
        [$driver, $references] = [new $class(), []];
        $request = function () use ($driver, $refer, &$references, &$request) {
            self::assertNotContains(Fiber::getCurrent(), array_map('call_user_func', $references));
            $references[] = $refer(Fiber::getCurrent());
            $driver->defer(($suspension = $driver->getSuspension())->resume(...));
            $suspension->suspend();
            // The stock driver's fiber goes on to the other callbacks of its tick.
            $driver->defer(count($references) < 10 ? $request : function () use (&$references) {
                $weak = array_map(WeakReference::create(...), array_filter(array_map('call_user_func', $references)));
                $references = [];
                echo count(array_filter($weak, fn ($reference) => $reference->get())), ' kept';
            });
        };
        $driver->defer($request);

        $this->expectOutputString('0 kept');
        $driver->run();
    }

    public function testOtherFibersAreReusedAndAnIdleLoopFreesThem()
    {
        [$driver, $ids] = [new PollDriver(), []];
        $task = function ($left) use ($driver, &$task, &$ids, &$placeholders) {
            $ids[spl_object_id(Fiber::getCurrent())] = true;
            $driver->defer(($suspension = $driver->getSuspension())->resume(...));
            $suspension->suspend();
            // These take the ids of freed fibers, so that a new fiber has a new id.
            $placeholders[] = array_map(fn () => new \stdClass(), range(1, 50));
            $left && $driver->queue($task, $left - 1);
        };
        for ($i = 0; $i < 10; $i++) {
            $driver->queue($task, 20);
        }
        $driver->delay(0.01, function () use ($driver, &$ids, &$freed) {
            $driver->repeat(0.1, function ($id) use ($driver, &$ids, &$freed) {
                $objects = array_map(fn () => new \stdClass(), range(1, 100_000));
                $freed = count(array_intersect_key($ids, array_flip(array_map('spl_object_id', $objects))));
                $driver->cancel($id);
            });
        });
        $driver->run();

        self::assertLessThan(25, count($ids));
        // The worker stays, and a few ids have gone to other objects.
        self::assertGreaterThan(count($ids) / 2, $freed);
    }
}
