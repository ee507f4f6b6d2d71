<?php

namespace Poll\Tests\AutoInstall;

use PHPUnit\Framework\TestCase;

/** ReactPHP runs its default loop at the end of the script. Ours, in its place, must do just the same. */
final class EndOfScriptTest extends TestCase
{
    private const PRELUDE = '
        function timer($text) { Loop::addTimer(0.001, fn () => print $text); }
        function at_end($callback) { register_shutdown_function($callback); }
    ';

    private static ?Application $application;

    public static function setUpBeforeClass(): void
    {
        self::$application = new Application();
    }

    public static function tearDownAfterClass(): void
    {
        self::$application = null;
    }

    public static function programs()
    {
        yield 'nothing more' => ['timer("a");', 'a'];
        yield 'exit' => ['timer("a"); exit(4);', 'a', 4];
        yield 'a warning' => ['timer("a"); trigger_error("harmless");', 'a'];
        yield 'an exception' => ['timer("a"); throw new Exception();', '', 255];
        yield 'a fatal error' => ['timer("a"); eval("class A {} class A {}");', '', 255];
        yield 'exit in a callback' => ['timer("a"); Loop::futureTick(fn () => exit(3)); Loop::run();', '', 3];
        yield 'run before' => ['timer("a"); Loop::run(); timer("b");', 'a'];
        yield 'run while empty' => ['Loop::get()->run(); timer("a");', ''];
        yield 'Loop::stop()' => ['timer("a"); Loop::stop();', ''];
        yield 'Loop::stop() first' => ['Loop::stop(); timer("a");', ''];
        yield 'the loop\'s own stop()' => ['timer("a"); Loop::get()->stop();', 'a'];
        yield 'replaced later' => ['timer("a"); Loop::set(new StreamSelectLoop()); timer("b");', 'a'];
        yield 'replaced at once' => ['Loop::set(new StreamSelectLoop()); timer("a");', ''];
        yield 'a later shutdown function' => ['timer("a"); at_end(function () { echo "b"; timer("c"); });', 'ab'];
        yield 'first used in a shutdown function' => ['at_end(fn () => timer("a")); at_end(fn () => print "b");', 'ba'];
    }

    /** @dataProvider programs */
    public function testEndsAsOnTheDefaultLoop($code, $output, $status = 0)
    {
        $preloading = self::$application->preloading('class_exists(React\EventLoop\Loop::class);');
        $ways = ['stock' => ['0', []], 'ours' => ['1', []], 'ours, preloaded' => ['1', $preloading]];
        foreach ($ways as $way => [$switch, $options]) {
            $options[] = '-ddisplay_errors=0';
            $process = self::$application->start($code, ['POLL_AUTO_INSTALL' => $switch], $options, self::PRELUDE);

            self::assertSame([$status, $output], [$process->wait(), $process->output()], $way);
        }
    }
}
