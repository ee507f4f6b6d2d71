<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Programs\RandomProgram;
use Poll\Tests\Programs\ScriptedPeers;
use Poll\Tests\Support\Process;

/** Compares the whole traces of programs on our loops and on the stock ones. POLL_SEEDS=FIRST-LAST chooses others. */
final class DifferentialTest extends TestCase
{
    /** Each program gets a process of its own, since it changes the handlers of signals. */
    private const PLAYER = '
        [, $program, $library, $backend, $seeds] = $argv;
        foreach (range(...array_map("intval", explode("-", $seeds))) as $seed) {
            echo "seed $seed\n";
            if (!$child = pcntl_fork()) {
                pcntl_alarm(30);
                $loop = new Poll\Tests\Support\AnyLoop($library, $backend);
                // The stock driver warns of a signal whose last callback has gone since it came.
                $backend === "select" && error_reporting(E_ALL & ~E_WARNING);
                (new $program($loop, $seed))->play();
            }
            pcntl_waitpid($child, $status);
            echo "status $status\n";
        }
    ';

    public static function programs()
    {
        return ['random' => [RandomProgram::class], 'peers' => [ScriptedPeers::class]];
    }

    /** @dataProvider programs */
    public function testPollLoopEqualsStreamSelectLoop($program)
    {
        self::assertEqualsStockLoop($program, 'react');
    }

    public function testPollDriverEqualsStreamSelectDriver()
    {
        self::assertEqualsStockLoop(RandomProgram::class, 'revolt');
    }

    /** @group amphp */
    public function testPollDriverEqualsStreamSelectDriverUnderAmphp()
    {
        self::assertEqualsStockLoop(ScriptedPeers::class, 'revolt');
    }

    /**
     * @dataProvider programs
     * @group workerman
     */
    public function testPollEventEqualsSelect($program)
    {
        self::assertEqualsStockLoop($program, 'workerman');
    }

    private static function assertEqualsStockLoop($program, $library)
    {
        $seeds = getenv('POLL_SEEDS') ?: '1-20';
        $expected = self::play($program, $library, 'select', $seeds);
        foreach ($expected as $seed => $log) {
            // Preempted between two readings of the clock, Workerman's Select gets a negative timeout and reports all.
            for ($tries = 5; $tries-- && $library === 'workerman' && str_contains($log, 'An idle stream');) {
                $log = $expected[$seed] = self::play($program, $library, 'select', "$seed-$seed")[$seed];
            }
            self::assertStringEndsWith("parent ends\nstatus 0\n", $log, 'The program fails on the stock loop');
        }
        foreach (['auto', 'poll'] as $backend) {
            $logs = self::play($program, $library, $backend, $seeds);
            foreach ($expected as $seed => $log) {
                self::assertSame($log, $logs[$seed], "On $backend, seed $seed");
            }
        }
    }

    /** What each program has printed, by seed. */
    private static function play(...$arguments)
    {
        $player = Process::php('-r', 'require "vendor/autoload.php";' . self::PLAYER, ...$arguments);
        $logs = array_slice(explode('seed ', $player->succeed()), 1);

        return array_combine(array_map('intval', $logs), $logs);
    }
}
