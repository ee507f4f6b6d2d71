<?php

declare(strict_types=1);

namespace Poll\Check;

use Amp\Loop as Amp2Loop;
use Closure;
use Poll\AutoInstall\Libraries as Choice;
use Poll\Revolt\PollDriver;
use Poll\Workerman\PollEvent;
use Poll\Workerman\PollEvent4;
use React\EventLoop\Factory;
use React\EventLoop\Loop;
use React\EventLoop\LoopInterface;
use Revolt\EventLoop;
use Revolt\EventLoop\Driver\TracingDriver;
use Workerman\Worker;

/** Has each installed library make its own choice of a loop, and explains a choice that is not ours. */
final class Libraries
{
    private const EARLIER_FILE = ['A file that Composer autoloads has made or named that loop.', 'Take that out.'];

    /** Workerman's loops that are a face on Revolt's driver. */
    private const ON_REVOLT = ['Workerman\Events\Fiber', 'Workerman\Events\Revolt'];

    public function __construct(private readonly Application $application, private readonly Report $report)
    {
    }

    public function describe(): void
    {
        $installed = \array_filter([
            \interface_exists(LoopInterface::class) ? $this->describeReact(...) : null,
            \class_exists(EventLoop::class) ? $this->describeRevolt(...) : null,
            \class_exists(Worker::class) ? $this->describeWorkerman(...) : null,
            \class_exists(Amp2Loop::class) ? $this->describeAmp2(...) : null,
        ]);
        foreach ($installed as $describe) {
            $describe();
        }
        $installed || $this->report->add('Libraries', 'none of ReactPHP, Revolt, AMPHP and Workerman is installed');
    }

    private function describeReact(): void
    {
        if (!\class_exists(Loop::class)) {
            $this->report->add('ReactPHP', 'a loop of its own');
            $this->report->fail('react/event-loop is older than 1.2.', 'Upgrade it.');

            return;
        }
        $global = Loop::get()::class;
        $this->judge('ReactPHP', static fn (): string => $global, self::EARLIER_FILE);
        // @mago-expect analysis:deprecated-method
        if (\class_exists(Factory::class) && ($made = Factory::create()::class) !== $global) {
            $this->judge('Factory::create()', static fn (): string => $made, [
                "ReactPHP's own Factory was loaded before the package could stand in for it.",
                'Leave Factory.php out of opcache.preload and of the files that Composer autoloads.',
            ]);
        }
    }

    private function describeRevolt(): void
    {
        $this->judge('Revolt', self::revoltDriver(...), self::explainRevolt());
    }

    private function describeWorkerman(): void
    {
        $subject = 'Workerman ' . (int) Worker::VERSION;
        if (!\preg_match('/^[45]\.(?!.*beta)/', Worker::VERSION)) {
            $this->report->add($subject, 'a loop of its own');
            $this->report->fail('The package has no loop for version ' . Worker::VERSION . '.', 'Use version 4 or 5.');

            return;
        }
        [$setting, $processes] = $this->application->webmanLoops();
        if ($setting !== '') {
            Worker::$eventLoopClass = $setting;
        }
        $this->judge($subject, self::workermanLoop(...), $setting === ''
            ? self::EARLIER_FILE
            : ["webman's event_loop setting names it.", "Set 'event_loop' => '' in config/server.php."]);
        // Version 4 has no loop for each worker.
        foreach (\property_exists(Worker::class, 'eventLoop') ? $processes : [] as $name => $class) {
            $cause = ["The eventLoop setting of webman's process $name names it.", "Set 'eventLoop' => '' there."];
            $this->judge("Process $name", static fn (): string => $class, $cause);
        }
    }

    private function describeAmp2(): void
    {
        $this->report->add('AMPHP 2', Amp2Loop::get()::class);
        Runtime::isExtensionUsable()
            ? $this->report->add('', 'It keeps its own driver. Nothing to do: stream_select() is not limited to 1,024.')
            : $this->report->fail('The extension is missing or too old, so stream_select() is limited.', 'See above.');
    }

    /**
     * @param Closure(): string $choose gives the class of the library's loop
     * @param array{string, string} $explanation a cause and its remedy, for when nothing stops the package as a whole
     */
    private function judge(string $subject, Closure $choose, array $explanation): void
    {
        try {
            $class = $shown = \ltrim($choose(), '\\');
            if (\in_array($class, self::ON_REVOLT, true)) {
                $shown .= ', on ' . $class = self::revoltDriver();
                $explanation = self::explainRevolt();
            } elseif (!\class_exists($class)) {
                throw new \Error("There is no class $class.");
            }
        } catch (\Throwable $thrown) {
            $this->report->add($subject, "no loop: {$thrown->getMessage()}");
            $this->report->fail(...self::explainPackage() ?? $explanation);

            return;
        }
        $this->report->add($subject, $shown);
        $isOurs = \preg_grep('/^Poll\\\\/i', [$class, ...\array_values(\class_parents($class) ?: [])]);
        if (!$isOurs || !Runtime::isExtensionUsable()) {
            $this->report->fail(...self::explainPackage() ?? $explanation);
        }
    }

    /** @return ?array{string, string} */
    private static function explainPackage(): ?array
    {
        return match (true) {
            !Runtime::isExtensionUsable() => ['The extension is missing or too old.', 'See above.'],
            !\class_exists(Choice::class) => [
                'The package is not installed in this application.',
                'Run "composer require php-poll/loops".',
            ],
            Choice::isTurnedOff() => ['POLL_AUTO_INSTALL is 0.', 'Take it out of the environment, and of .env.'],
            default => null,
        };
    }

    /** @return array{string, string} */
    private static function explainRevolt(): array
    {
        return match (true) {
            (bool) \getenv('REVOLT_DRIVER') => ['REVOLT_DRIVER names it.', 'Take that out of the environment.'],
            \extension_loaded('uv') => [
                "ext-uv is loaded, and amphp/file may need Revolt's driver for it.",
                "Unload ext-uv, or set REVOLT_DRIVER='" . PollDriver::class . "'.",
            ],
            default => self::EARLIER_FILE,
        };
    }

    private static function revoltDriver(): string
    {
        $driver = EventLoop::getDriver();
        /** @var object $inner */
        $inner = $driver instanceof TracingDriver
            ? (new \ReflectionProperty($driver, 'driver'))->getValue($driver)
            : $driver;

        return $inner::class;
    }

    /** Takes the step of Worker::runAll() that chooses. */
    private static function workermanLoop(): string
    {
        $isVersion4 = \str_starts_with(Worker::VERSION, '4.');
        $named = \ltrim(Worker::$eventLoopClass ?? '', '\\');
        // Loading it would be a fatal error.
        if ($named === ($isVersion4 ? PollEvent::class : PollEvent4::class)) {
            throw new \Error("$named is for another version of Workerman.");
        }
        (new \ReflectionMethod(Worker::class, $isVersion4 ? 'getEventLoopName' : 'initGlobalEvent'))->invoke(null);

        return (string) Worker::$eventLoopClass;
    }
}
