<?php

namespace Poll\Tests;

use NotifyHandle;
use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\AnyLoop;
use ProcessHandle;
use TimerHandle;

/** What all three loops offer beyond their libraries' interfaces. */
final class HandlesAndDumpsTest extends TestCase
{
    public static function ours()
    {
        return AnyLoop::ours();
    }

    /** @dataProvider ours */
    public function testAHandleIsReportedUntilItIsRemoved(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $loop->onHandle($notify = new NotifyHandle(), function ($cancel, $handle) use (&$reported) {
            $reported[] = $handle;
            count($reported) === 3 && $cancel();
        });
        $loop->after(0.001, fn () => $notify->notify());
        $loop->run();

        self::assertSame([$notify, $notify, $notify], $reported);
    }

    /** @dataProvider ours */
    public function testAHandleThatReportsOnceMayBeAddedAgainByItsCallback(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $loop->onHandle(new TimerHandle(1), function ($forget, $timer) use ($loop, &$reports) {
            $reports[] = 'first';
            $loop->onHandle($timer, function ($cancel) use ($forget, &$reports) {
                $reports[] = 'second';
                $cancel();
                $forget();
            });
        });
        $loop->run();

        self::assertSame(['first', 'second'], $reports);
    }

    /** @dataProvider ours */
    public function testAnExceptionLosesNoReportOfItsBatch(...$kind)
    {
        $child = proc_open(['sh', '-c', 'exit 3'], [1 => ['pipe', 'w']], $pipes);
        stream_get_contents($pipes[1]);
        $loop = new AnyLoop(...$kind);
        $loop->onWritable(tmpfile(), fn ($cancel) => [$cancel(), throw new \DomainException('stream')]);
        $loop->onHandle(new TimerHandle(0), fn ($cancel) => [$cancel(), throw new \DomainException('timer')]);
        $loop->onHandle(
            ProcessHandle::fromProcess($child),
            fn ($cancel, $process) => [$cancel(), throw new \DomainException("exit {$process->getExitCode()}")],
        );
        for ($run = 0; $run < 3; $run++) {
            try {
                $loop->run();
            } catch (\Throwable $thrown) {
                $messages[] = ($thrown->getPrevious() ?? $thrown)->getMessage();
            }
        }

        self::assertEqualsCanonicalizing(['stream', 'timer', 'exit 3'], $messages);
    }

    /** @dataProvider ours */
    public function testATimerThatIsRestartedInItsBatchIsNotReported(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $idle = $loop->onHandle($timer = new TimerHandle(1, true), fn () => print 'idle');
        $loop->onHandle(new TimerHandle(0), fn ($cancel) => $cancel());
        [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        fwrite($far, 'ab');
        $loop->onReadable($near, function ($cancel) use ($loop, $near, $timer, $idle) {
            if (fread($near, 1) === 'a') {
                // The timer is due by the next wait, which also reports the second byte.
                $timer->restart(1);
                usleep(5000);
            } else {
                echo $timer->restart(3_600_000) ? 'restarted' : 'inactive';
                $cancel();
                $loop->after(0.005, $idle);
            }
        });

        $this->expectOutputString('restarted');
        $loop->run();
    }

    /** @dataProvider ours */
    public function testStatisticsTellHowLongACallbackBlocked(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        self::assertTrue($loop->real::isSupported());
        self::assertSame(0, $loop->real->getStatistics()['waits']);
        $loop->after(0.001, fn () => [usleep(30_000), $loop->after(0.001, fn () => null)]);
        $loop->run();
        $statistics = $loop->real->getStatistics();

        self::assertGreaterThanOrEqual(2, $statistics['waits']);
        self::assertGreaterThanOrEqual(0.03, $statistics['longestBusySeconds']);
    }

    /** @dataProvider ours */
    public function testStatisticsAndADumpCountWhatTheLoopHas(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        for ($i = 0; $i < 300; $i++) {
            $cancellers[] = $loop->onReadable($stream = fopen(__FILE__, 'r'), 'is_object');
            $i < 7 && $cancellers[] = $loop->onWritable($stream, 'is_object');
            $i < 200 && $cancellers[] = $loop->after(60 + $i, 'is_object');
            $i < 3 && $cancellers[] = $loop->onHandle(new NotifyHandle(), 'is_object');
            $i < 2 && $cancellers[] = $loop->onSignal([SIGWINCH, SIGURG][$i], 'is_object');
        }
        [$statistics, $dump] = [$loop->real->getStatistics(), print_r($loop->real, true)];
        array_map('call_user_func', $cancellers);

        $limit = posix_getrlimit()['soft openfiles'];
        self::assertSame(
            ['streams' => 300, 'timers' => 200, 'signals' => 2, 'handles' => 3, 'descriptorLimit' => $limit],
            array_slice($statistics, 5),
        );
        preg_match_all('/(?<=\[count\] => )\d+|\d+(?= times\))/', $dump, $counts);
        self::assertEqualsCanonicalizing([300, 7, 200, 3, 2], $counts[0]);
        self::assertLessThan(120, substr_count($dump, "\n"));
    }

    /** @dataProvider ours */
    public function testTheTimeAfterRunIsNoBlockedTurn(...$kind)
    {
        $process = AnyLoop::spawn($kind, '
            function blocks() { usleep(600_000); }
            function afterwards() { usleep(600_000); }
            $loop->after(0.001, fn () => [blocks(), $loop->after(0.001, fn () => null)]);
            $loop->run();
            afterwards();
        ', ['-dpoll.slow_turn_ms=300', '-derror_log=/dev/stderr']);

        self::assertStringContainsString('blocks', $process->succeed());
        self::assertStringNotContainsString('afterwards', $process->output());
    }

    /** @dataProvider ours */
    public function testADumpNamesEachCallbackAndChangesNothing(...$kind)
    {
        $loop = (new AnyLoop(...$kind))->real;
        $methods = $kind[0] === 'react'
            ? ['addReadStream', 'addWriteStream', 'addTimer', 'addPeriodicTimer', 'addSignal', 'addHandle']
            : ['onReadable', 'onWritable', 'delay', 'repeat', 'onSignal', 'onHandle'];
        $subjects = [$stream = tmpfile(), $stream, 60, 60, SIGWINCH, new NotifyHandle()];
        $first = __LINE__ + 2;
        $callbacks = [
            static fn () => 'read',
            static fn () => 'write',
            static fn () => 'once',
            static fn () => 'periodic',
            static fn () => 'signal',
            static fn () => 'handle',
        ];
        array_map(fn ($method, ...$arguments) => $loop->$method(...$arguments), $methods, $subjects, $callbacks);
        $lines = function () use ($loop) {
            preg_match_all('/' . preg_quote(__FILE__, '/') . ':(\d+)/', print_r($loop, true), $matches);

            return $matches[1];
        };

        self::assertEqualsCanonicalizing(range($first, $first + 5), $lines());
        self::assertEqualsCanonicalizing(range($first, $first + 5), $lines());
    }
}
