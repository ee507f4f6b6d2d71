<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;

/**
 * PHP runs an asynchronous handler after a call or a jump. If that throws or exits, and the next instruction would
 * have passed an argument, PHP frees the argument's empty slot and so corrupts memory. The loops have no such place.
 */
final class ArgumentsTest extends TestCase
{
    /** These run outside a turn, to set up or to describe. */
    private const EXEMPT = '/\b(Describe|Dump|Extension|AutoInstall)\b|__(construct|debugInfo)|::(run|getType)$/';

    public function testNoArgumentIsPassedStraightAfterACallOrAJump()
    {
        $files = glob(Process::ROOT . '/php/src/{Internal,React,Revolt,Revolt/Internal,Workerman}/*.php', GLOB_BRACE);
        $settings = ['enable_cli=1', 'file_update_protection=0', 'opt_debug_level=0x30000'];
        $code = 'array_map("opcache_compile_file", array_slice($argv, 1));';
        $dump = Process::php(...preg_filter('/^/', '-dopcache.', $settings), ...['-r', $code, ...$files])->succeed();

        preg_match_all('/^(\S+):\n(?: +;.*\n)+((?:\d{4} .*\n)+)/m', $dump, $functions, PREG_SET_ORDER);
        self::assertGreaterThan(200, count($functions));
        $faulty = [];
        foreach ($functions as [, $name, $instructions]) {
            preg_match_all('/\b(?:JMP\w*|COALESCE) .*?(\d{4})$/m', $instructions, $targets);
            $passes = ' (?:\S+ = )?(?:SEND_|DO_)';
            $pattern = "/ DO_[IF]CALL\\w*\\n\\d{4}$passes|^(?:" . implode('|', ['none', ...$targets[1]]) . ")$passes/m";
            preg_match(self::EXEMPT, $name) || preg_match($pattern, $instructions) && $faulty[] = $name;
        }
        self::assertSame([], array_unique($faulty));
    }
}
