<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Revolt\PollDriver;
use Poll\Tests\Support\Process;

/** What is particular to Revolt. */
final class PollDriverTest extends TestCase
{
    public function testTheEnvironmentChoosesItAndFibersSuspendOnIt()
    {
        $process = Process::snippet('
            use Revolt\EventLoop;
            $main = EventLoop::getSuspension();
            EventLoop::queue(function () use ($main) {
                $fiber = EventLoop::getSuspension();
                EventLoop::delay(0.01, fn () => $fiber->resume(EventLoop::getDriver()::class));
                $main->resume($fiber->suspend());
            });
            echo $main->suspend();
        ', environment: ['REVOLT_DRIVER' => PollDriver::class]);

        self::assertSame(PollDriver::class, $process->succeed());
    }

    public function testMainBlocksTheLoopOnlyWhileACallbackKeepsItRunning()
    {
        $process = Process::snippet('
            function blocks() { usleep(600_000); }
            function afterwards() { usleep(600_000); }
            $main = ($driver = new ' . PollDriver::class . '())->getSuspension();
            $timer = $driver->repeat(0.001, fn () => $main->resume());
            $main->suspend();
            blocks();
            $main->suspend();
            $driver->cancel($timer);
            afterwards();
        ', ['-dpoll.slow_turn_ms=300', '-derror_log=/dev/stderr']);

        self::assertStringContainsString('blocks', $process->succeed());
        self::assertStringNotContainsString('afterwards', $process->output());
    }

    public function testSeveralCallbacksShareAStream()
    {
        $driver = new PollDriver();
        [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        fwrite($far, 'x');
        $callback = fn ($name, $times) => function ($id) use ($driver, $name, &$times) {
            echo $name;
            --$times || $driver->cancel($id);
        };
        $driver->onReadable($near, $callback('a', 1));
        $driver->onReadable($near, $callback('b', 3));
        $driver->onWritable($near, $callback('C', 2));
        $driver->disable($driver->onWritable($near, $callback('D', 1)));

        $this->expectOutputString('abCbCb');
        $driver->run();
    }

    public function testADisabledCallbackHearsOfAHangUpOnceItIsEnabled()
    {
        $driver = new PollDriver();
        [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        $reader = $driver->onReadable($near, function ($id) use ($driver) {
            echo 'read';
            $driver->cancel($id);
        });
        $driver->delay(0.001, function () use ($driver, $reader, $far) {
            $driver->disable($reader);
            fclose($far);
            $driver->delay(0.01, function () use ($driver, $reader) {
                echo 'enabled ';
                $driver->enable($reader);
            });
        });

        $this->expectOutputString('enabled read');
        $driver->run();
    }

    public function testAFiberThatWaitsOnAClosedStreamGetsAnError()
    {
        $driver = new PollDriver();
        $stream = stream_socket_server('tcp://127.0.0.1:0');
        $suspension = $driver->getSuspension();
        $driver->onReadable($stream, fn () => $suspension->resume());
        $driver->delay(0.001, function () use ($stream) {
            fclose($stream);
        });

        $this->expectExceptionMessage('was closed');
        $suspension->suspend();
    }

    public function testARefusedCallbackLeavesTheOthersWhole()
    {
        $driver = new PollDriver();
        $say = fn ($word) => function () use ($word) {
            echo $word;
        };
        $driver->delay(0, $say('before '));
        $refused = $driver->onReadable(fopen('php://memory', 'r'), fn () => null);
        $driver->delay(0, $say('after'));
        try {
            $driver->run();
        } catch (\PollException) {
            echo 'refused ';
        }
        $driver->cancel($refused);

        $this->expectOutputString('refused before after');
        $driver->run();
    }
}
