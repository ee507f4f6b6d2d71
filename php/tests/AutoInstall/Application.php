<?php

namespace Poll\Tests\AutoInstall;

use Poll\Tests\Support\Process;
use Poll\Tests\Support\Scratch;

/** An application whose autoloader Composer has really made, with the three libraries and our package. */
final class Application
{
    public readonly Scratch $directory;

    /** @param array $settings more for composer.json */
    public function __construct(array $composerOptions = [], array $settings = [], $workerman = null)
    {
        $this->directory = new Scratch();
        $libraries = getenv('POLL_LIBRARIES') . '/usr/share';
        $workerman ??= getenv('POLL_WORKERMAN') ? getenv('POLL_WORKERMAN') . '/src' : __DIR__ . '/Workerman';
        $isReal = $workerman !== __DIR__ . '/Workerman';
        // Composer sorts the files of unrelated packages by name, so this one's comes before ours.
        mkdir("$this->directory/early");
        file_put_contents("$this->directory/early/early.php", '<?php eval((string) getenv("EARLY"));');
        $package = fn ($name, $path, $autoload) => [
            'name' => $name,
            'version' => '1.3.0',
            'dist' => ['type' => 'path', 'url' => $path],
            'autoload' => $autoload,
        ];
        $packages = [
            $package('early/early', 'early', ['files' => ['early.php']]),
            $package('react/event-loop', "$libraries/icinga-php/vendor/vendor/react/event-loop", [
                'psr-4' => ['React\\EventLoop\\' => 'src'],
            ]),
            $package('revolt/event-loop', "$libraries/php/Revolt", ['psr-4' => ['Revolt\\' => '']]),
            $package('workerman/workerman', $workerman, ['psr-4' => ['Workerman\\' => '']]),
        ];
        file_put_contents("$this->directory/composer.json", json_encode($settings + [
            'require' => array_fill_keys(['php-poll/loops', ...array_column($packages, 'name')], '@dev'),
            // Composer asks this first, so it must be out of the real Workerman's way.
            'autoload' => ['psr-4' => ['Workerman\\Events\\' => $isReal ? [] : dirname(__DIR__) . '/StandIn']],
            'repositories' => [
                ['packagist.org' => false],
                ['type' => 'path', 'url' => dirname(__DIR__, 2)],
                ['type' => 'package', 'package' => $packages],
            ],
        ]));
        $command = ['composer', 'install', '--no-interaction', '-d', "$this->directory", ...$composerOptions];
        (new Process($command, ['COMPOSER_HOME' => "$this->directory/home"]))->succeed();
    }

    /** Runs code after the autoloader, with the libraries' and our classes imported. */
    public function start($code, array $environment = [], array $options = [], $prelude = '', $extension = true)
    {
        $script = tempnam($this->directory, 'script');
        file_put_contents($script, "<?php
            use Poll\\{React\\PollLoop, Revolt\\PollDriver, Workerman\\PollEvent};
            use React\\EventLoop\\{Factory, Loop, StreamSelectLoop};
            use Revolt\\{EventLoop, EventLoop\\Driver\\StreamSelectDriver};
            use Workerman\\Worker;
            $prelude
            require __DIR__ . '/vendor/autoload.php';
            $code");
        $php = $extension ? Process::phpCommand() : [PHP_BINARY, '-ddisplay_errors=1'];
        // This ReactPHP is older than PHP 8.2's deprecations.
        $options = ['-derror_reporting=' . (E_ALL & ~E_DEPRECATED), '-dlog_errors=0', ...$options];

        return new Process([...$php, ...$options, $script], $environment);
    }

    public function run(...$arguments)
    {
        return $this->start(...$arguments)->succeed();
    }

    /** The options that have opcache preload a script with this code. */
    public function preloading($code)
    {
        $script = tempnam($this->directory, 'preload');
        file_put_contents($script, "<?php require __DIR__ . '/vendor/autoload.php'; $code");
        $user = posix_getpwuid(posix_geteuid())['name'];

        return ['-dopcache.enable_cli=1', "-dopcache.preload=\"$script\"", "-dopcache.preload_user=$user"];
    }
}
