<?php

namespace Poll\Tests\Revolt;

use PHPUnit\Framework\TestCase;
use Poll\Revolt\PollDriver;
use Poll\Tests\Support\Process;

/** Asynchronous signal handlers, which run in the middle of the driver's own code. */
final class InterruptionTest extends TestCase
{
    /**
     * @testWith ["-dopcache.enable_cli=0"]
     *           ["-dopcache.enable_cli=1"]
     */
    public function testAHandlerMayUseTheDriverAtAnyMoment($option)
    {
        $process = Process::php($option, '-dopcache.file_update_protection=0', __DIR__ . '/interrupted.php', 1, 40);

        self::assertSame('whole', $process->succeed());
    }

    public function testTheLoopGoesOnAfterAHandlerHasThrownOutOfTheWait()
    {
        $process = Process::snippet('
            pcntl_async_signals(true);
            pcntl_signal(SIGUSR1, fn () => throw new Exception("thrown "));
            $driver = new ' . PollDriver::class . '();
            [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $driver->onReadable($near, fn ($id) => exit("read"));
            $driver->defer(function () {
                echo "ready ";
            });
            try {
                $driver->run();
            } catch (Throwable $error) {
                echo ($error->getPrevious() ?? $error)->getMessage();
            }
            $driver->delay(0.001, fn () => stream_socket_shutdown($far, STREAM_SHUT_WR) ? null : exit(1));
            $driver->run();
        ');
        $process->expect('/ready/');
        $process->signal(SIGUSR1);

        self::assertSame('ready thrown read', $process->succeed());
    }
}
