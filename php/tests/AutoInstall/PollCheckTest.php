<?php

namespace Poll\Tests\AutoInstall;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;
use Poll\Tests\Support\Scratch;

/** vendor/bin/poll-check, as Composer installs it, in a directory whose name has a space and an accent. */
final class PollCheckTest extends TestCase
{
    private const OURS = '/^ReactPHP +Poll\\\\React\\\\PollLoop\nRevolt +Poll\\\\Revolt\\\\PollDriver\n'
        . 'Workerman 5 +Poll\\\\Workerman\\\\PollEvent\n\z/m';

    private static ?Application $application;

    public static function setUpBeforeClass(): void
    {
        self::$application = new Application();
    }

    public static function tearDownAfterClass(): void
    {
        self::$application = null;
    }

    public function testAllIsWell()
    {
        $ini = new Scratch();
        file_put_contents("$ini/10-off.ini", "; extension=poll.so\n");
        file_put_contents("$ini/20 pöll.ini", 'extension = "' . getenv('POLL_SO') . "\" ; ours\nextension=ctype\n");
        $output = self::check(0, ['PHP_INI_SCAN_DIR' => "$ini"], extension: false);

        [$version, $backend] = [phpversion('poll'), strtolower((new \PollContext())->getBackend()->name)];
        self::assertStringStartsWith("Extension     poll $version, loaded from $ini/20 pöll.ini\n", $output);
        self::assertStringContainsString("Backend       $backend\n", $output);
        self::assertStringContainsString("soft limit 1024, which a loop raises to 2000; hard limit 2000\n", $output);
        self::assertStringContainsString('Application   ' . self::$application->directory . "\n", $output);
        self::assertMatchesRegularExpression(self::OURS, $output);
    }

    public function testAnExtensionFromTheCommandLineIsNotTheChildrens()
    {
        self::assertMatchesRegularExpression('/from no ini file.*\n.*processes that the application/', self::check(0));
    }

    /**
     * @testWith ["posix_getrlimit", false]
     *           ["posix_getrlimit,shell_exec", false]
     *           ["posix_getrlimit", true]
     */
    public function testTheLimitsWithoutPosix($disabled, $isConfined)
    {
        // With open_basedir, /proc is as good as missing.
        $directories = $isConfined ? implode(':', [sys_get_temp_dir(), ...self::sourceDirectories()]) : '';
        $output = self::check(0, options: ["-ddisable_functions=$disabled", "-dopen_basedir=\"$directories\""]);

        self::assertStringContainsString("soft limit 1024, which a loop raises to 2000; hard limit 2000\n", $output);
    }

    public function testASoftLimitThatIsNotRaised()
    {
        $output = self::check(0, options: ['-dpoll.raise_descriptor_limit=0']);

        self::assertMatchesRegularExpression('/soft limit 1024; hard limit 2000\n.*raise_descriptor_limit/', $output);
    }

    public function testAMissingExtension()
    {
        $output = self::check(1, options: ['-n'], extension: false);

        self::assertMatchesRegularExpression('/^Extension +not loaded.*\n.*No ini file.*\n.*extension=poll/', $output);
        self::assertStringContainsString("soft limit 1024; hard limit 2000\n", $output);
        self::assertSame(3, preg_match_all('/Select\w*\n +Why: The extension is missing/', $output), $output);
    }

    public function testAnExtensionThatDoesNotLoad()
    {
        $ini = new Scratch();
        file_put_contents("$ini/php.ini", "extension=\"$ini/poll.so\"\n");
        $output = self::check(1, options: ['-c', "$ini"], extension: false);

        self::assertStringContainsString("$ini/php.ini names it, but PHP could not load", $output);
        self::assertStringContainsString('from no ini file', self::check(0, options: ['-c', "$ini"]));
    }

    public function testAnOldExtension()
    {
        $output = self::check(1, options: self::replacing('phpversion', 'return "0.1.0";'));

        self::assertMatchesRegularExpression('/poll 0\.1\.0.*too old.*Upgrade.*StreamSelectLoop/s', $output);
    }

    public static function environments()
    {
        $select = 'Revolt\EventLoop\Driver\StreamSelectDriver';

        yield 'turned off' => [['POLL_AUTO_INSTALL' => '0'], 3, 'Select.*\n.*POLL_AUTO_INSTALL is 0'];
        yield 'another driver' => [['REVOLT_DRIVER' => $select], 1, 'StreamSelectDriver\n.*REVOLT_DRIVER names'];
        yield 'no such class' => [['REVOLT_DRIVER' => "No\nReactPHP"], 1, 'no loop: .*No\\\\nReact.*\n.*REVOLT_DRIVER'];
        yield 'our driver by name' => [['REVOLT_DRIVER' => 'Poll\Revolt\PollDriver'], 0, 'PollDriver'];
        yield 'tracing' => [['REVOLT_DRIVER_DEBUG_TRACE' => '1'], 0, 'PollDriver'];
        yield 'an earlier file with a timer' => [
            ['EARLY' => 'React\EventLoop\Loop::addPeriodicTimer(1, fn () => 0);'],
            1,
            'StreamSelectLoop\n.*A file that Composer autoloads',
        ];
        yield 'the loop for Workerman 4' => [
            ['EARLY' => 'Workerman\Worker::$eventLoopClass = Poll\Workerman\PollEvent4::class;'],
            1,
            'PollEvent4 is for another version',
        ];
        yield 'an exception' => [['EARLY' => 'throw new Exception("Boom");'], 1, 'cannot be loaded.*\n.*Boom'];
        yield 'an exit' => [['EARLY' => 'exit(0);'], 1, 'ended the check'];
    }

    /** @dataProvider environments */
    public function testSaysWhyAndWhatToDo($environment, $failures, $pattern)
    {
        $output = self::check((int) ($failures > 0), $environment);

        self::assertMatchesRegularExpression("/$pattern/", $output);
        self::assertSame($failures, preg_match_all('/^ +Why: .+\n +What to do: .+$/m', $output), $output);
    }

    public function testBesideLibuv()
    {
        // Revolt's driver for it would need the real extension.
        $options = self::replacing('extension_loaded', '
            $caller = debug_backtrace()[1]["class"] ?? "";
            return $name === "uv" ? str_starts_with($caller, "Poll") : in_array($name, get_loaded_extensions());
        ');

        self::assertMatchesRegularExpression('/^Revolt +Revolt.*\n.*ext-uv is loaded/m', self::check(1, [], $options));
    }

    public function testAFactoryThatWasPreloadedWithAllOfReact()
    {
        $options = self::$application->preloading('
            $directory = dirname((new ReflectionClass(React\EventLoop\Loop::class))->getFileName());
            array_map(fn ($file) => require_once $file, glob("$directory/*.php"));
        ');

        self::assertMatchesRegularExpression('/^Factory.*SelectLoop\n.*\n.*preload/m', self::check(1, [], $options));
    }

    public function testAVendorDirectoryOfAnotherName()
    {
        $other = new Application(settings: ['config' => ['vendor-dir' => 'third pärty']]);
        $command = "$other->directory/third pärty/bin/poll-check";

        self::assertMatchesRegularExpression(self::OURS, self::check(0, in: $other->directory));
        unlink("$other->directory/composer.json");
        self::assertMatchesRegularExpression(self::OURS, self::check(0, in: $other->directory, command: $command));
    }

    public function testADirectoryWithNoApplication()
    {
        $output = self::check(1, in: $empty = new Scratch());

        self::assertStringContainsString("Application   none in $empty\n", $output);
        self::assertStringNotContainsString('ReactPHP', $output);
    }

    public function testAnApplicationWithoutThePackage()
    {
        $other = new Application(settings: ['require' => ['react/event-loop' => '*']]);
        $output = self::check(1, in: $other->directory);

        self::assertMatchesRegularExpression('/SelectLoop\n.*not installed.*\n.*composer require.*\n\z/', $output);
    }

    public function testAnApplicationWithoutALibrary()
    {
        $other = new Application(settings: ['require' => ['php-poll/loops' => '@dev']]);

        self::assertStringContainsString('none of ReactPHP', self::check(0, in: $other->directory));
    }

    public function testWorkerman4()
    {
        $workerman = getenv('POLL_WORKERMAN_4') ?: dirname(__DIR__) . '/Workerman4/StandIn';
        $other = new Application(workerman: $workerman);

        self::assertStringEndsWith("4   Poll\\Workerman\\PollEvent4\n", self::check(0, in: $other->directory));
    }

    public function testOtherArgumentsGetTheUsage()
    {
        self::assertStringStartsWith('usage: poll-check', self::check(0, arguments: ['--help']));
        self::assertStringStartsWith('usage: poll-check', self::check(2, arguments: ['elsewhere']));
    }

    private static function check(
        $status,
        $environment = [],
        $options = [],
        $extension = true,
        $in = null,
        $command = null,
        $arguments = [],
    ) {
        $php = $extension ? Process::phpCommand() : [PHP_BINARY, '-ddisplay_errors=1'];
        $shell = ['sh', '-c', 'ulimit -Sn 1024 && ulimit -Hn 2000 && cd "$0" && exec "$@"'];
        $command ??= self::$application->directory . '/vendor/bin/poll-check';
        $in ??= self::$application->directory;
        $process = new Process([...$shell, "$in", ...$php, ...$options, $command, ...$arguments], $environment);
        self::assertSame($status, $process->wait(), $process->output());

        return $process->output();
    }

    /** The options that give one of PHP's functions, which takes a $name, another body. */
    private static function replacing($function, $body)
    {
        $file = self::$application->directory . "/$function.php";
        file_put_contents($file, "<?php function $function(\$name) { $body }");

        return ["-ddisable_functions=$function", "-dauto_prepend_file=\"$file\""];
    }

    private static function sourceDirectories()
    {
        return array_filter([dirname(__DIR__, 2), getenv('POLL_LIBRARIES'), getenv('POLL_WORKERMAN')]);
    }
}
