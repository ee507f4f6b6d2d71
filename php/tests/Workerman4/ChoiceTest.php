<?php

namespace Poll\Tests\Workerman4;

use PHPUnit\Framework\TestCase;
use Poll\Tests\AutoInstall\Application;

/** Which loop Workerman 4 takes, in an application that has installed the package. */
final class ChoiceTest extends TestCase
{
    private const SHOW = 'echo ltrim((new ReflectionMethod(Worker::class, "getEventLoopName"))->invoke(null), "\\\\");';
    private const OURS = 'Poll\Workerman\PollEvent4';
    private const STOCK = 'Workerman\Events\Select';

    private static ?Application $application;

    public static function setUpBeforeClass(): void
    {
        self::$application = new Application(workerman: getenv('POLL_WORKERMAN_4') ?: __DIR__ . '/StandIn');
    }

    public static function tearDownAfterClass(): void
    {
        self::$application = null;
    }

    /**
     * @testWith [null]
     *           ["class_exists(Workerman\\Worker::class);"]
     */
    public function testItTakesOursUnlessTheProgramSaysOtherwise($preload)
    {
        $options = $preload ? self::$application->preloading($preload) : [];
        // A program on a preloaded Workerman 4 has to include its constants itself.
        $start = $preload && getenv('POLL_WORKERMAN_4') ? self::includeConstants() : '';
        $show = fn ($code, $env = []) => self::$application->run($start . $code . self::SHOW, $env, $options);

        self::assertSame(self::OURS, $show(''));
        self::assertSame(self::OURS, $show('Worker::$eventLoopClass = "";'));
        self::assertSame(self::STOCK, $show('Worker::$eventLoopClass = Workerman\Events\Select::class;'));
        self::assertSame(self::STOCK, $show('', ['POLL_AUTO_INSTALL' => '0']));
    }

    /** @group workerman-4 */
    public function testWhenItsFileWasCompiledButNotRun()
    {
        $directory = var_export(getenv('POLL_WORKERMAN_4'), true);
        $options = self::$application->preloading("opcache_compile_file($directory . '/Worker.php');");

        self::assertSame(self::OURS, self::$application->run(self::includeConstants() . self::SHOW, options: $options));
    }

    private static function includeConstants()
    {
        return 'require_once getenv("POLL_WORKERMAN_4") . "/Lib/Constants.php";';
    }
}
