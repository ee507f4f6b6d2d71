<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;

/** Plays random programs on our loops and on the stock ones. POLL_SEEDS=FIRST-LAST chooses other programs. */
final class DifferentialTest extends TestCase
{
    /** Each program gets a process of its own, since it changes the handlers of signals. */
    private const PLAYER = '
        [, $library, $backend, $seeds] = $argv;
        foreach (range(...array_map("intval", explode("-", $seeds))) as $seed) {
            echo "seed $seed\n";
            if (!$child = pcntl_fork()) {
                pcntl_alarm(30);
                $loop = new Poll\Tests\Support\AnyLoop($library, $backend);
                (new Poll\Tests\Programs\RandomProgram($loop, $seed))->play();
            }
            pcntl_waitpid($child, $status);
            echo "status $status\n";
        }
    ';

    public function testPollLoopEqualsStreamSelectLoop()
    {
        self::assertEqualsStockLoop('react');
    }

    public function testPollDriverEqualsStreamSelectDriver()
    {
        self::assertEqualsStockLoop('revolt');
    }

    /** @group workerman */
    public function testPollEventEqualsSelect()
    {
        self::assertEqualsStockLoop('workerman');
    }

    private static function assertEqualsStockLoop($library)
    {
        [$code, $seeds] = ['require "vendor/autoload.php";' . self::PLAYER, getenv('POLL_SEEDS') ?: '1-20'];
        $play = fn ($backend) => explode('seed ', Process::php('-r', $code, $library, $backend, $seeds)->succeed());
        $expected = $play('select');
        foreach (array_slice($expected, 1) as $log) {
            self::assertStringEndsWith("parent ends\nstatus 0\n", $log, 'The program fails on the stock loop');
        }
        foreach (['auto', 'poll'] as $backend) {
            foreach ($play($backend) as $index => $log) {
                self::assertSame($expected[$index], $log, "On $backend, seed " . (int) $log);
            }
        }
    }
}
