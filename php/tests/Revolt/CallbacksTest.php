<?php

namespace Poll\Tests\Revolt;

use NotifyHandle;
use PHPUnit\Framework\TestCase;
use Poll\Revolt\PollDriver;
use Poll\Tests\Support\Process;
use Revolt\EventLoop\CallbackType;
use TimerHandle;

/** Streams, handles and timers under Revolt's enabling, disabling and referencing. */
final class CallbacksTest extends TestCase
{
    private PollDriver $driver;

    protected function setUp(): void
    {
        $this->driver = new PollDriver();
    }

    public function testAClosedStreamGoesToTheErrorHandlerOnceAndLosesAllItsCallbacks()
    {
        $stream = stream_socket_server('tcp://127.0.0.1:0');
        $this->driver->setErrorHandler(function (\Error $error) use (&$messages) {
            $messages[] = substr($error->getMessage(), 0, strpos($error->getMessage(), ','));
        });
        $this->driver->onReadable($stream, fn () => null);
        $this->driver->onReadable($stream, fn () => null);
        $this->driver->disable($this->driver->onWritable($stream, fn () => null));
        $this->driver->delay(0, function () use ($stream) {
            fclose($stream);
        });
        $this->driver->run();
        $this->driver->onWritable($stream, fn () => null);
        $this->driver->run();

        self::assertSame(array_fill(0, 2, 'Stream #' . (int) $stream . ' was closed'), $messages);
        self::assertSame([], $this->driver->getIdentifiers());
    }

    public function testAStreamMayBeClosedUnderADisabledCallbackOrOneThatADeferredCallbackCancels()
    {
        [$near, $far] = self::pair();
        $disabled = $this->driver->onReadable($near, fn () => null);
        $cancelled = $this->driver->onReadable($far, fn () => null);
        $this->tick();
        $this->driver->disable($disabled);
        fclose($near);
        fclose($far);
        $this->driver->defer(fn () => $this->driver->cancel($cancelled));
        $this->tick();
        $this->tick();

        $this->driver->enable($disabled);
        $this->expectExceptionMessageMatches('/was closed.*ensure all callbacks on closed stream resources/');
        $this->driver->run();
    }

    public function testADisabledReaderOfAReadyStreamDoesNotMakeTheLoopSpin()
    {
        [$near, $far] = self::pair();
        fwrite($far, 'never read');
        $this->driver->onReadable($near, fn ($id) => $this->driver->disable($id) ? null : 1);
        $this->driver->delay(0.05, fn () => null);
        $this->driver->getStatistics();
        $this->driver->run();

        self::assertContains($this->driver->getStatistics()['waits'], range(1, 5));
    }

    public function testCancellingLetsGoOfAStreamAtOnce()
    {
        [$near, $far] = self::pair();
        $main = $this->driver->getSuspension();
        $ids = array_map($this->driver->onWritable(...), [$near, $near], [$main->resume(...), fn () => self::fail()]);
        $main->suspend();
        unset($near);
        array_map($this->driver->cancel(...), $ids);

        self::assertTrue(feof($far));
    }

    public function testWhatIsNoStreamIsThrownUntilItIsCancelled()
    {
        $id = $this->driver->onReadable('a path', fn () => null);
        try {
            $this->driver->run();
        } catch (\TypeError $error) {
            echo $error->getMessage();
        }
        $this->driver->cancel($id);
        $this->driver->run();

        $this->expectOutputString("Callback $id needs a stream to watch, string given");
    }

    public function testAHandleHasAnIdentifierLikeAnyOther()
    {
        ($notify = new NotifyHandle())->notify();
        $log = function (...$arguments) use (&$calls) {
            $calls[] = $arguments;
        };
        [$first, $second] = [$this->driver->onHandle($notify, $log), $this->driver->onHandle($notify, $log)];
        self::assertSame(CallbackType::Readable, $this->driver->getType($first));
        $this->tick();
        $this->driver->disable($first);
        $this->tick();
        $this->driver->enable($first);
        $this->driver->cancel($second);
        $this->tick();
        $this->driver->unreference($first);
        $this->driver->run();

        self::assertSame([[$first, $notify], [$second, $notify], [$second, $notify], [$first, $notify]], $calls);
    }

    public function testAHandlesOnlyReportInTheTickThatAddedItWaitsForTheNext()
    {
        $this->driver->defer(function () {
            $this->driver->onHandle(new TimerHandle(0), function ($id) {
                echo in_array($id, $this->driver->getIdentifiers()) ? 'kept' : 'reported';
            });
            $this->driver->defer(function () {
                echo 'next tick, ';
            });
        });

        $this->expectOutputString('next tick, reported');
        $this->driver->run();
    }

    public function testRestartingATimerHandleWithdrawsItsReport()
    {
        [$near, $far] = self::pair();
        $idle = $this->driver->onHandle($timer = new TimerHandle(1, true), fn () => self::fail('It timed out'));
        $this->driver->onWritable($near, fn () => $timer->restart(3_600_000) ? null : 1);
        usleep(3000);
        $this->tick();

        self::assertTrue($this->driver->isEnabled($idle));
    }

    public function testAHandleThatCannotBeWatchedIsRefusedAtOnce()
    {
        try {
            $this->driver->onHandle(new \StreamPollHandle(fopen('php://memory', 'r')), fn () => null);
            self::fail('It was accepted');
        } catch (\PollException) {
            self::assertSame([], $this->driver->getIdentifiers());
        }
    }

    public function testTimersRunByDeadlineWheneverTheyWereSorted()
    {
        $start = hrtime(true);
        mt_srand(1);
        $add = function () use (&$deadlines, &$add, &$order) {
            $delay = mt_rand(0, 5000) / 1e6;
            $earliest = hrtime(true) + $delay * 1e9;
            $id = $this->driver->delay($delay, function ($id) use (&$deadlines, &$add, &$order) {
                $order[] = [...$deadlines[$id], hrtime(true)];
                count($order) < 300 && $add() && $this->driver->cancel($add());
            });
            $deadlines[$id] = [$earliest, hrtime(true) + $delay * 1e9];

            return $id;
        };
        array_map($add, range(1, 30));
        $this->driver->run();

        self::assertCount(329, $order);
        foreach ($order as [$earliest, $latest, $ran]) {
            self::assertTrue($ran >= $earliest && $latest >= $start);
            $start = max($start, $earliest);
        }
    }

    public function testCancelledTimersLeaveTheHeap()
    {
        $this->driver->delay(3600, fn () => null);
        $churn = function () {
            for ($i = 0; $i < 3000; $i++) {
                $id = $this->driver->delay(7200, fn () => null);
                $this->driver->delay(0, $this->driver->stop(...));
                $this->driver->run();
                $this->driver->cancel($id);
            }

            return memory_get_usage();
        };

        self::assertLessThan($churn() + 10_000, $churn());
    }

    public function testTheDumpSaysWhatKeepsTheLoopRunning()
    {
        $line = __LINE__ + 1;
        $signal = $this->driver->unreference($this->driver->onSignal(10, fn () => null));
        $timer = $this->driver->repeat(1.5, strlen(...));
        $dump = $this->driver->__debugInfo();

        self::assertSame([
            'type' => CallbackType::Signal,
            'enabled' => true,
            'referenced' => false,
            'keepsRunning' => false,
            'waitsFor' => 'signal 10',
            'callback' => __FILE__ . ":$line",
        ], $dump[$signal]);
        self::assertTrue($dump[$timer]['keepsRunning']);
        self::assertStringMatchesFormat('1.5 s, %f s left', $dump[$timer]['waitsFor']);
    }

    public function testItLoadsNoneOfRevoltsInternalClasses()
    {
        $process = Process::snippet('
            $driver = new ' . PollDriver::class . '();
            $driver->onWritable(STDOUT, $driver->cancel(...));
            $driver->delay(0, ($main = $driver->getSuspension())->resume(...));
            $main->suspend();
            echo implode(" ", preg_grep("/^Revolt/", get_declared_classes()));
        ');

        self::assertSame('Revolt\EventLoop\FiberLocal', $process->succeed());
    }

    private function tick()
    {
        $this->driver->defer($this->driver->stop(...));
        $this->driver->run();
    }

    private static function pair()
    {
        return stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    }
}
