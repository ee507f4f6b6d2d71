<?php

namespace Poll\Tests\AutoInstall;

use PHPUnit\Framework\TestCase;

/** Which loop each library takes, in an application that has installed the package and says nothing of it. */
final class ChoiceTest extends TestCase
{
    private const SHOW = 'echo preg_replace("/\\\\S*\\\\\\\\/", "", implode(" ", [
        Loop::get()::class, EventLoop::getDriver()::class, Worker::$eventLoopClass ?: "none",
    ]));';
    private const OURS = 'PollLoop PollDriver PollEvent';
    private const STOCK = 'StreamSelectLoop StreamSelectDriver none';
    private const LOAD = 'array_map("class_exists", ["React\EventLoop\Loop", "Revolt\EventLoop", "Workerman\Worker"]);';

    private static ?Application $application;

    public static function setUpBeforeClass(): void
    {
        self::$application = new Application();
    }

    public static function tearDownAfterClass(): void
    {
        self::$application = null;
    }

    public function testEachLibraryTakesOurLoopAndRunsOnIt()
    {
        $output = self::$application->run(self::SHOW . '
            Loop::addTimer(0.001, fn () => print ", React");
            EventLoop::delay(0.001, function () { echo ", Revolt"; });
            EventLoop::run();
        ');

        self::assertSame(self::OURS . ', Revolt, React', $output);
    }

    public function testWithAnOptimisedClassMap()
    {
        self::assertSame(self::OURS, (new Application(['--classmap-authoritative']))->run(self::SHOW));
    }

    public function testWhenTheFirstUseIsASubclassOrASetting()
    {
        $output = self::$application->run('
            class Chat extends Worker {}
            echo Chat::$eventLoopClass, " ";
            EventLoop::setErrorHandler($handler = fn () => null);
            echo EventLoop::getDriver()::class, " ", var_export(EventLoop::getErrorHandler() === $handler, true);
        ');

        self::assertSame('Poll\Workerman\PollEvent Poll\Revolt\PollDriver true', $output);
    }

    public function testNothingHappensBeforeALibraryIsUsed()
    {
        $prelude = '$state = fn () => [
            scandir("/dev/fd"),
            pcntl_async_signals(),
            array_values(preg_grep("/^(Poll|React|Revolt|Workerman)\\\\\\\\/", get_declared_classes())),
        ];
        $before = $state();';
        $output = self::$application->run('
            class_exists("Unrelated");
            echo json_encode($state() === $before), " ";
            Worker::$eventLoopClass;
            echo json_encode([class_exists(Loop::class, false), class_exists(EventLoop::class, false)]), " ";
            Loop::get();
            echo json_encode($state() === $before);
        ', prelude: $prelude);

        self::assertSame('true [false,false] false', $output);
    }

    public function testALibraryThatIsNotThereAtFirstIsStillServed()
    {
        $output = self::$application->run('
            $composer = current(Composer\Autoload\ClassLoader::getRegisteredLoaders());
            $composer->unregister();
            echo json_encode([class_exists(Loop::class), class_exists(Worker::class)]), " ";
            $composer->register();
        ' . self::SHOW);

        self::assertSame('[false,false] ' . self::OURS, $output);
    }

    public static function earlierFiles()
    {
        yield 'has loaded the classes' => [self::LOAD, self::OURS];
        yield 'has used the loops' => [
            'React\EventLoop\Loop::get(); Revolt\EventLoop::getDriver(); Workerman\Worker::$eventLoopClass = "Mine";',
            'StreamSelectLoop StreamSelectDriver Mine',
        ];
    }

    /** @dataProvider earlierFiles */
    public function testAfterTheFileOfAnotherPackage($early, $expected)
    {
        $isFirst = 'echo preg_grep("/auto-install/", get_included_files()) ? "second: " : "first: ";';

        self::assertSame("first: $expected", self::$application->run(self::SHOW, ['EARLY' => $isFirst . $early]));
    }

    public function testWithPreloadedClasses()
    {
        $options = self::$application->preloading(self::LOAD . '
            $ours = preg_grep("/^Poll\\\\\\\\/", get_declared_classes());
            echo "preloaded ", json_encode([$ours, pcntl_async_signals()]);
        ');
        $prelude = 'echo ", found ", json_encode(class_exists(Loop::class, false)), ", ";';

        self::assertSame(
            'preloaded [[],false], found true, ' . self::OURS,
            self::$application->run(self::SHOW, options: $options, prelude: $prelude),
        );
    }

    public static function choices()
    {
        $select = 'Revolt\EventLoop\Driver\StreamSelectDriver';
        $react = 'StreamSelectLoop PollDriver PollEvent';
        $revolt = 'PollLoop StreamSelectDriver PollEvent';

        yield 'Loop::set()' => ['Loop::set(new StreamSelectLoop());', [], $react];
        yield 'Factory::create()' => ['Factory::create();', [], self::OURS];
        yield 'setDriver()' => ['EventLoop::setDriver(new StreamSelectDriver());', [], $revolt];
        yield 'REVOLT_DRIVER' => ['', ['REVOLT_DRIVER' => $select], $revolt];
        yield 'REVOLT_DRIVER from the program' => ["putenv('REVOLT_DRIVER=$select');", [], $revolt];
        yield 'an empty REVOLT_DRIVER' => ['putenv("REVOLT_DRIVER=");', [], self::OURS];
        yield '$eventLoopClass' => ['Worker::$eventLoopClass = "Mine";', [], 'PollLoop PollDriver Mine'];
        yield 'an empty $eventLoopClass' => ['Worker::$eventLoopClass = "";', [], 'PollLoop PollDriver none'];
        yield 'POLL_AUTO_INSTALL=0' => ['', ['POLL_AUTO_INSTALL' => '0'], self::STOCK];
        yield 'the same by putenv()' => ['putenv("POLL_AUTO_INSTALL=0");', [], self::STOCK];
        yield 'the same in $_SERVER' => ['$_SERVER["POLL_AUTO_INSTALL"] = "0";', [], self::STOCK];
        yield 'the same in $_ENV' => ['$_ENV["POLL_AUTO_INSTALL"] = "0";', [], self::STOCK];
    }

    /** @dataProvider choices */
    public function testTheProgramsOwnChoiceWins($code, $environment, $expected)
    {
        self::assertSame($expected, self::$application->run($code . self::SHOW, $environment));
    }

    public static function preloadings()
    {
        $file = '(new ReflectionClass(React\EventLoop\Loop::class))->getFileName()';

        yield 'not preloaded' => [null];
        yield 'preloaded by name' => [self::LOAD . 'class_exists(React\EventLoop\Factory::class);'];
        yield 'preloaded by file' => [self::LOAD . "opcache_compile_file(dirname($file) . '/Factory.php');"];
    }

    /** @dataProvider preloadings */
    public function testReactsFactoryMakesANewLoopOfOursAndSetsIt($preload)
    {
        $options = $preload ? self::$application->preloading($preload) : [];
        $code = '[$first, $second] = [Factory::create(), Factory::create()];
            echo $second::class, json_encode([$first === $second, $second === Loop::get()]);
            $first->futureTick(fn () => print " runs");
            $second->futureTick(fn () => print " but not by itself");
            $first->run();';
        $run = fn (...$arguments) => self::$application->run($code, ...$arguments, options: $options);
        $stock = 'React\EventLoop\StreamSelectLoop[false,true] runs';

        self::assertSame('Poll\React\PollLoop[false,true] runs', $run());
        self::assertSame($stock, $run(['POLL_AUTO_INSTALL' => '0']));
        self::assertSame($stock, $run(prelude: '$_ENV["POLL_AUTO_INSTALL"] = "0";'));
    }

    public function testAReactWithoutAFactoryGetsNone()
    {
        $source = dirname(self::$application->run('echo (new ReflectionClass(Loop::class))->getFileName();'));
        mkdir($copy = self::$application->directory . '/react-3');
        foreach (preg_grep('/Factory/', glob("$source/*.php"), PREG_GREP_INVERT) as $file) {
            copy($file, "$copy/" . basename($file));
        }
        $output = self::$application->run('
            current(Composer\Autoload\ClassLoader::getRegisteredLoaders())
                ->setPsr4("React\\\\EventLoop\\\\", __DIR__ . "/react-3");
            echo json_encode(class_exists(Factory::class));
        ');

        self::assertSame('false', $output);
    }

    /** @dataProvider preloadings */
    public function testABlankSettingLeavesWorkermansChoiceToUs($preload)
    {
        $options = $preload ? self::$application->preloading($preload) : [];
        $start = fn ($setting, ...$arguments) => self::$application->run("
            Worker::\$eventLoopClass = $setting;
            (new ReflectionMethod(Worker::class, 'init'))->invoke(null);
            echo Worker::\$eventLoopClass;
        ", ...$arguments, options: $options);

        self::assertSame('Poll\Workerman\PollEvent', $start('""'));
        self::assertSame('Poll\Workerman\PollEvent', $start('null'));
        self::assertSame('Workerman\Events\Select', $start('Workerman\Events\Select::class'));
        self::assertSame('Workerman\Events\Select', $start('""', ['POLL_AUTO_INSTALL' => '0']));
    }

    public function testWorkermanStillGetsItsOwnBacktrace()
    {
        $output = self::$application->run('
            class_exists(Worker::class);
            function inner($limit) {
                return Workerman\debug_backtrace(0, $limit) === debug_backtrace(0, $limit);
            }
            echo json_encode(array_map("inner", [0, 1, 9]));
        ');

        self::assertSame('[true,true,true]', $output);
    }

    public function testRevoltStillTraces()
    {
        $output = self::$application->run('
            EventLoop::cancel($id = EventLoop::defer(function () {}));
            echo EventLoop::getDriver()::class, " ", json_encode(class_exists(PollDriver::class, false)), " ";
            try {
                EventLoop::enable($id);
            } catch (Revolt\EventLoop\InvalidCallbackError $error) {
                echo json_encode(str_contains($error->getMessage(), "Cancellation trace"));
            }
        ', ['REVOLT_DRIVER_DEBUG_TRACE' => '1']);

        self::assertSame('Revolt\EventLoop\Driver\TracingDriver true true', $output);
    }

    public function testNothingLeaksToAChild()
    {
        $prelude = '$state = fn () => [$_SERVER, $_ENV, shell_exec("env; ls /dev/fd")]; $before = $state();';
        $code = self::SHOW . 'echo " ", json_encode($state() === $before);';
        $output = self::$application->run($code, prelude: $prelude);

        self::assertSame(self::OURS . ' true', $output);
    }

    /**
     * @testWith ["$chosen = Loop::get(); $installed = PollLoop::install();"]
     *           ["$installed = PollLoop::install(); $chosen = Loop::get();"]
     *           ["$chosen = Loop::get(); Loop::set(new StreamSelectLoop()); $installed = PollLoop::install();"]
     */
    public function testInstallReturnsTheLoopThatWasChosen($code)
    {
        $output = self::$application->run($code . '
            echo json_encode([$installed === $chosen, $installed === Loop::get()]);
            Loop::addPeriodicTimer(0.001, function () use ($installed) { echo " once"; $installed->stop(); });
        ');

        self::assertSame('[true,true] once', $output);
    }

    public function testRevoltIsLeftAloneBesideLibuv()
    {
        $output = self::$application->run(
            'echo Loop::get()::class, " ", class_exists(EventLoop::class) && !class_exists(PollDriver::class, false);',
            options: ['-ddisable_functions=extension_loaded'],
            prelude: 'function extension_loaded($name) { return in_array($name, ["uv", ...get_loaded_extensions()]); }',
        );

        self::assertSame('Poll\React\PollLoop 1', $output);
    }

    /**
     * @testWith ["4.2.1", false, "none"]
     *           ["5.0.0-beta.7", false, "none"]
     *           ["5.0.0-rc.3", false, "PollEvent"]
     *           ["5.0.1", false, "PollEvent"]
     *           ["5.0.1", true, "none"]
     *           ["5.1.0", true, "PollEvent"]
     *           ["6.0.0", false, "none"]
     */
    public function testBesideAnotherVersionOfWorkerman($version, $hasRevolt, $expected)
    {
        $prelude = 'spl_autoload_register(function ($class) {
            $class === Worker::class && eval(\'namespace Workerman;
                class Worker {
                    const VERSION = "' . $version . '";
                    public static string $eventLoopClass;
                    public static $globalEvent;
                }\');
        });';
        $code = '$composer = current(Composer\Autoload\ClassLoader::getRegisteredLoaders());
            $composer->setPsr4("Workerman\\\\", []);
            getenv("HAS_REVOLT") || $composer->setPsr4("Revolt\\\\", []);
            echo Worker::VERSION, " ", basename(strtr(Worker::$eventLoopClass ?? "none", "\\\\", "/"));';

        self::assertSame(
            "$version $expected",
            self::$application->run($code, ['HAS_REVOLT' => (string) (int) $hasRevolt], prelude: $prelude),
        );
    }

    public function testWithoutTheExtension()
    {
        $code = self::SHOW . 'echo " ", count(spl_autoload_functions());';

        self::assertSame(self::STOCK . ' 1', self::$application->run($code, extension: false));
    }

    /**
     * @testWith ["0.1.0", false]
     *           ["0.1.12", false]
     *           ["0.2.0", false]
     *           ["0.10.0", true]
     */
    public function testBesideAnotherVersionOfTheExtension($version, $isChosen)
    {
        $output = self::$application->run(
            self::SHOW,
            options: ['-ddisable_functions=phpversion'],
            prelude: "function phpversion() { return '$version'; }",
        );

        self::assertSame($isChosen ? self::OURS : self::STOCK, $output);
    }

    public function testWithNoDescriptorLeftTheStockLoopServes()
    {
        $output = self::$application->run('
            array_map("class_exists", [PollLoop::class, StreamSelectLoop::class, Factory::class]);
            new PollLoop(); new StreamSelectLoop();
            // Loading a class takes a descriptor too, so the last one goes just after that.
            $composer = current(Composer\Autoload\ClassLoader::getRegisteredLoaders());
            class_exists(Poll\AutoInstall\Libraries::class);
            class_exists(Poll\AutoInstall\DefaultLoop::class);
            $composer->unregister();
            spl_autoload_register(function ($class) use ($composer) {
                $composer->loadClass($class);
                posix_setrlimit(POSIX_RLIMIT_NOFILE, 3, 3);
            });
            echo Loop::get()::class;
        ');

        self::assertSame('React\EventLoop\StreamSelectLoop', $output);
    }
}
