<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\AnyLoop;
use Poll\Tests\Support\Process;
use Poll\Workerman\PollEvent;

/** What is particular to Workerman: the habits of its Select, which takes the same tests where it is at hand. */
final class PollEventTest extends TestCase
{
    public static function all()
    {
        return array_filter(iterator_to_array(AnyLoop::all()), fn ($kind) => $kind[0] === 'workerman');
    }

    /** @dataProvider all */
    public function testTimersGetTheirArgumentsAndAreCounted(...$kind)
    {
        $loop = (new AnyLoop(...$kind))->real;
        $ids = [
            $loop->delay(0.001, fn ($first, $second) => print "$first$second{$loop->getTimerCount()} ", ['a', 'b']),
            $loop->repeat(0.05, fn ($word) => [print "$word{$loop->getTimerCount()}", $loop->stop()], ['word' => 'c']),
            $loop->delay(0, fn () => print 'cancelled'),
        ];

        self::assertSame([1, 2, 3], $ids);
        self::assertSame([true, false, 2], [$loop->offRepeat(3), $loop->offDelay(3), $loop->getTimerCount()]);
        $this->expectOutputString('ab1 c1');
        $loop->run();
        self::assertSame(0, $loop->getTimerCount());
    }

    /** @dataProvider all */
    public function testDeleteAllTimerReachesThoseThatAreDue(...$kind)
    {
        $loop = (new AnyLoop(...$kind))->real;
        $loop->delay(0, fn () => [print 'first', $loop->deleteAllTimer(), $loop->delay(0.01, $loop->stop(...))]);
        $loop->repeat(0.001, fn () => print 'second');
        usleep(2000);

        $this->expectOutputString('first');
        $loop->run();
    }

    /** @dataProvider all */
    public function testTheLastCallbackOfAStreamStays(...$kind)
    {
        $loop = (new AnyLoop(...$kind))->real;
        $loop->onWritable($stream = tmpfile(), fn () => print 'first');
        $loop->onWritable($stream, function ($passed) use ($loop, $stream, &$answers) {
            $answers = [$passed === $stream, $loop->offReadable($stream), $loop->offWritable($stream)];
            $answers[] = $loop->offWritable($stream);
            $loop->stop();
        });
        $loop->run();

        self::assertSame([true, false, true, false], $answers);
    }

    /** @dataProvider all */
    public function testAClosedStreamIsDroppedSilently(...$kind)
    {
        $loop = (new AnyLoop(...$kind))->real;
        [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        $loop->onReadable($far, fn () => [print 'ended', $loop->stop()]);
        $loop->onReadable($near, fn () => print 'read');
        $loop->delay(0.001, fn () => [fclose($near), $loop->onWritable($near, fn () => print 'write')]);

        $this->expectOutputString('ended');
        $loop->run();
    }

    /** @dataProvider all */
    public function testStopEndsTheLoopForGood(...$kind)
    {
        $loop = (new AnyLoop(...$kind))->real;
        $loop->onWritable(tmpfile(), fn () => [print 'once', $loop->stop()]);
        $loop->onWritable(tmpfile(), fn () => [print 'once', $loop->stop()]);
        $loop->run();
        $loop->delay(0, fn () => [print 'again', $loop->stop()]);

        $this->expectOutputString('once');
        $loop->run();
    }

    /** @dataProvider all */
    public function testOnlyTheExceptionsOfStreamsEndTheLoop(...$kind)
    {
        $process = AnyLoop::spawn($kind, '
            $loop = new ($loop->real::class)();
            $loop->onSignal(SIGUSR1, fn () => throw new Exception("signal"));
            $loop->delay(0, fn () => throw new Exception("printed"));
            $loop->delay(0.001, function () use ($loop) {
                $loop->setErrorHandler(function ($thrown) use ($loop) {
                    echo "\nhandled ", $thrown->getMessage();
                    $thrown->getMessage() === "timer"
                        ? posix_kill(getmypid(), SIGUSR1)
                        : $loop->onWritable(tmpfile(), fn () => throw new Exception("stream"));
                });
                throw new Exception("timer");
            });
            try {
                $loop->run();
            } catch (Exception $thrown) {
                echo "\ncaught ", $thrown->getMessage();
            }
        ');

        self::assertStringMatchesFormat(
            "Exception: printed%a\nhandled timer\nhandled signal\ncaught stream",
            $process->succeed(),
        );
    }

    /** @dataProvider all */
    public function testASignalIsIgnoredAfterOffSignalAndAfterStop(...$kind)
    {
        $process = AnyLoop::spawn($kind, '
            $loop = $loop->real;
            pcntl_signal(SIGTERM, fn () => print "master");
            $loop->onSignal(SIGTERM, fn () => print "worker");
            $loop->onSignal(SIGINT, fn () => print "worker");
            echo json_encode([$loop->offSignal(SIGTERM), $loop->offSignal(SIGTERM), $loop->offSignal(SIGUSR1)]);
            $loop->stop();
            array_map(fn ($signal) => posix_kill(getmypid(), $signal), [SIGTERM, SIGINT, SIGUSR1]);
            pcntl_signal_dispatch();
        ');

        self::assertSame('[true,false,false]', $process->succeed());
    }

    /** @dataProvider all */
    public function testUrgentDataReachesOnExcept(...$kind)
    {
        $loop = (new AnyLoop(...$kind))->real;
        $listener = stream_socket_server('tcp://127.0.0.1:0');
        $client = stream_socket_client(stream_socket_get_name($listener, false));
        $loop->onExcept(stream_socket_accept($listener), function ($stream) use ($loop) {
            echo stream_socket_recvfrom($stream, 1, STREAM_OOB);
            echo json_encode([$loop->offExcept($stream), $loop->offExcept($stream)]);
            $loop->stop();
        });
        $loop->delay(0.001, fn () => stream_socket_sendto($client, '!', STREAM_OOB));

        $this->expectOutputString('![true,false]');
        $loop->run();
    }

    public function testAnEndlessChainOfTimersStarvesNoStream()
    {
        $loop = new PollEvent();
        $chain = function () use ($loop, &$chain) {
            $loop->delay(0, $chain);
        };
        $loop->delay(0, fn () => [$chain(), $loop->onWritable(tmpfile(), fn () => [print 'served', $loop->stop()])]);

        $this->expectOutputString('served');
        $loop->run();
    }

    public function testSignalsNeedNoPcntlAndAnEmptyLoopRunsOn()
    {
        $process = Process::snippet('
            $loop = new Poll\Workerman\PollEvent();
            $loop->onSignal(SignalHandle::SIGTERM, fn ($signal) => [$loop->offSignal($signal), print "caught "]);
            $loop->onSignal(SignalHandle::SIGUSR1, fn () => [print "stopping", $loop->stop()]);
            echo "ready ";
            $loop->run();
        ', ['-ddisable_functions=' . implode(',', get_extension_funcs('pcntl'))]);
        foreach (['/ready/', '/caught/'] as $stage) {
            $process->expect($stage);
            $process->signal(SIGTERM);
        }
        $process->signal(SIGUSR1);

        self::assertSame('ready caught stopping', $process->succeed());
    }

    public function testTheLastCallbackOfAHandleStays()
    {
        $loop = new PollEvent();
        $loop->onHandle($timer = new \TimerHandle(0), fn () => print 'first');
        $loop->onHandle($timer, fn () => [print json_encode($loop->offHandle($timer)), $loop->stop()]);
        $loop->onHandle($notify = new \NotifyHandle(), 'is_object');

        self::assertSame([true, false], [$loop->offHandle($notify), $loop->offHandle($notify)]);
        $this->expectOutputString('false');
        $loop->run();
    }

    /** @group workerman */
    public function testTheStandInHasWorkermansMethods()
    {
        $list = 'foreach ((new ReflectionClass(Workerman\Events\EventInterface::class))->getMethods() as $method) {
            echo "$method->name(", implode(", ", $method->getParameters()), "): {$method->getReturnType()}\n";
        }';
        $methods = fn ($environment) => explode("\n", Process::snippet($list, [], $environment)->succeed());

        self::assertEqualsCanonicalizing($methods([]), $methods(['POLL_WORKERMAN' => '0']));
    }
}
