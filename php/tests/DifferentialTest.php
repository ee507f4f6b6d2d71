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
        $seeds = getenv('POLL_SEEDS') ?: '1-20';
        $expected = self::play($library, 'select', $seeds);
        foreach ($expected as $seed => $log) {
            // Preempted between two readings of the clock, Workerman's Select gets a negative timeout and reports all.
            for ($tries = 5; $tries-- && $library === 'workerman' && str_contains($log, 'An idle stream');) {
                $log = $expected[$seed] = self::play($library, 'select', "$seed-$seed")[$seed];
            }
            self::assertStringEndsWith("parent ends\nstatus 0\n", $log, 'The program fails on the stock loop');
        }
        foreach (['auto', 'poll'] as $backend) {
            $logs = self::play($library, $backend, $seeds);
            foreach ($expected as $seed => $log) {
                self::assertSame($log, $logs[$seed], "On $backend, seed $seed");
            }
        }
    }

    /** What each program has printed, by seed. */
    private static function play($library, $backend, $seeds)
    {
        $player = Process::php('-r', 'require "vendor/autoload.php";' . self::PLAYER, $library, $backend, $seeds);
        $logs = array_slice(explode('seed ', $player->succeed()), 1);

        return array_combine(array_map('intval', $logs), $logs);
    }
}
