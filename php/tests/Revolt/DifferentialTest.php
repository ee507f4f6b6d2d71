<?php

namespace Poll\Tests\Revolt;

use PHPUnit\Framework\TestCase;
use Poll\Revolt\PollDriver;
use Revolt\EventLoop\Driver\StreamSelectDriver;
use Revolt\EventLoop\Driver\TracingDriver;

/** PollDriver beside Revolt's own driver, in what only Revolt has. */
final class DifferentialTest extends TestCase
{
    public function testRandomProgramsSeeNoDifference()
    {
        for ($seed = 1; $seed <= (getenv('POLL_SEEDS') ?: 150); $seed++) {
            $wrap = fn ($driver) => $seed % 5 ? $driver : new TracingDriver($driver);
            $expected = (new RandomProgram($wrap(new StreamSelectDriver())))->play($seed);

            self::assertSame($expected, (new RandomProgram($wrap(new PollDriver())))->play($seed), "Seed $seed");
        }
    }
}
