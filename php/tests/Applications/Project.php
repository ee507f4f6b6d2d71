<?php

namespace Poll\Tests\Applications;

use PHPUnit\Framework\Assert;
use Poll\Tests\Support\Process;
use Poll\Tests\Support\Scratch;

/** A directory in which servers start as under a shell's usual settings, with a soft limit of 1,024 descriptors. */
final class Project
{
    public readonly Scratch $directory;

    /** Free ones on loopback. Clients connect to the first. */
    public readonly array $addresses;

    private $processes = [];

    public function __construct()
    {
        $this->directory = new Scratch('poll-project-');
        $sockets = array_map('stream_socket_server', array_fill(0, 3, 'tcp://127.0.0.1:0'));
        $this->addresses = array_map(fn ($socket) => stream_socket_get_name($socket, false), $sockets);
    }

    public function __destruct()
    {
        // Workers outlive a master that is killed.
        foreach (array_filter($this->processes, fn ($process) => $process->isRunning()) as $process) {
            $process->signal(SIGSTOP);
            array_map(fn ($worker) => posix_kill($worker, SIGKILL), $process->children());
        }
    }

    /** A copy of a Composer project in POLL_APPLICATIONS, which then requires our package. */
    public static function copyOf($name)
    {
        $project = new self();
        (new Process(['cp', '-R', getenv('POLL_APPLICATIONS') . "/$name/.", "$project->directory"]))->succeed();
        $composer = fn (...$arguments) => (new Process(
            ['composer', '--no-interaction', '--no-scripts', '-d', "$project->directory", ...$arguments],
            ['COMPOSER_HOME' => "$project->directory/.composer"],
        ))->succeed();
        $composer('config', 'repositories.packagist.org', 'false');
        $composer('config', 'repositories.poll', 'path', dirname(__DIR__, 2));
        $composer('require', 'php-poll/loops:@dev');

        return $project;
    }

    /** Copies one of the programs in, since Workerman keeps its files beside the script. Returns its name. */
    public function add($program)
    {
        copy(__DIR__ . "/programs/$program", "$this->directory/$program");

        return $program;
    }

    public function replace($file, $pattern, $replacement)
    {
        $text = preg_replace($pattern, $replacement, file_get_contents("$this->directory/$file"), count: $count);
        Assert::assertSame(1, $count, "$pattern in $file");
        file_put_contents("$this->directory/$file", $text);
    }

    public function php(array $arguments, array $environment = [], $softLimit = 1024)
    {
        $php = Process::phpCommand(
            '-dauto_prepend_file="' . __DIR__ . '/programs/name-the-loop.php"',
            '-derror_reporting=' . (E_ALL & ~E_DEPRECATED),
            '-dinclude_path=".:' . dirname(__DIR__) . '"',
            ...$arguments,
        );

        return $this->processes[] = new Process(
            ['sh', '-c', "ulimit -Sn $softLimit" . ' && cd "$0" && exec "$@"', "$this->directory", ...$php],
            $environment + ['ADDRESSES' => implode(' ', $this->addresses)],
        );
    }

    /** A command for a running server. It inherits the test's clients, so it needs a higher limit. */
    public function command(...$arguments)
    {
        return $this->php($arguments, softLimit: 6000);
    }

    /** The server ends well, has complained of nothing, and all its processes ran on that loop. */
    public static function assertEnds(Process $server, $loop)
    {
        $output = $server->succeed();
        Assert::assertDoesNotMatchRegularExpression('/exit with status|Warning|Error|Exception/', $output);
        preg_match_all('/^ran on (.*)/m', $output, $loops);
        Assert::assertSame([$loop], array_unique($loops[1]));
    }
}
