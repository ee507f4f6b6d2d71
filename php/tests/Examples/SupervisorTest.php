<?php

namespace Poll\Tests\Examples;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;
use Poll\Tests\Support\Scratch;

final class SupervisorTest extends TestCase
{
    private const SUPERVISOR = Process::ROOT . '/examples/supervisor/supervisor.php';

    public function testRestartsOnAChangeAtAnyDepthButNotInAnExcludedDirectory()
    {
        $tree = new Scratch();
        mkdir("$tree/src/dé ep", recursive: true);
        mkdir("$tree/src/vendor");
        $supervisor = self::supervise($tree, 'echo "started $argv[1]\n"; sleep(200);', '$(a b)');
        $supervisor->expect('/started \$\(a b\)/');

        file_put_contents("$tree/src/vendor/ignored.php", 'x');
        mkdir("$tree/src/dé ep/new");
        $supervisor->expect('/started/', 2);
        self::assertSame('src/dé ep/new', $supervisor->expect('/changed: (.*)/')[1]);
        file_put_contents("$tree/src/dé ep/new/App.php", 'x');
        $supervisor->expect('~changed: src/dé ep/new/App.php\n(.*\n)*started~');

        $supervisor->signal(SIGTERM);
        self::assertStringEndsWith("ended: signal 15\n", $supervisor->succeed());
        self::assertStringNotContainsString('ignored', $supervisor->output());
    }

    public function testFollowsItsDirectorysLinkAndWaitsWhileThatLeadsNowhere()
    {
        $site = new Scratch();
        $release = function (int $number) use ($site) {
            mkdir("$site/$number");
            file_put_contents("$site/$number/version", "version $number\n");
        };
        $release(1);
        symlink('1', "$site/current");
        $supervisor = self::supervise("$site/current", 'readfile($argv[1]); sleep(200);', "$site/current/version");
        $supervisor->expect('/version 1/');
        foreach ([2, 3] as $number) {
            $release($number);
            symlink("$number", "$site/next");
            rename("$site/next", "$site/current");
            $supervisor->expect("/version $number/");
        }

        unlink("$site/current");
        $supervisor->expect('/No such file/');
        $release(4);
        symlink('4', "$site/current");
        $supervisor->expect('/version 4/');
        mkdir("$site/3/old");
        mkdir("$site/4/new");
        self::assertSame('new', $supervisor->expect('/changed: (old|new)/')[1]);

        $supervisor->signal(SIGTERM);
        $supervisor->succeed();
    }

    public function testWaitsForAChangeAfterTheCommandHasFailed()
    {
        $tree = new Scratch();
        $supervisor = self::supervise($tree, 'exit(3);');
        $supervisor->expect('/exit code 3/');
        mkdir("$tree/fixed");
        $supervisor->expect('/exit code 3/', 2);
        $supervisor->signal(SIGINT);

        self::assertSame(
            "ended: exit code 3\nchanged: fixed\nended: exit code 3\n",
            str_replace('[supervisor] ', '', $supervisor->succeed()),
        );
    }

    public function testKillsACommandThatIgnoresSigtermAndDoesNotRestartItOnceToldToQuit()
    {
        $tree = new Scratch();
        $supervisor = self::supervise($tree, '
            pcntl_async_signals(true);
            pcntl_signal(SIGTERM, fn () => posix_kill(posix_getppid(), SIGTERM));
            echo "started\n";
            for ($count = 0; $count < 200; $count++) sleep(1);
        ');
        $supervisor->expect('/started/');
        mkdir("$tree/new");

        self::assertSame(
            "started\nchanged: new\nended: signal 9\n",
            str_replace('[supervisor] ', '', $supervisor->succeed()),
        );
    }

    public function testRefusesAMissingDirectory()
    {
        $supervisor = self::supervise(new Scratch() . '/none', '');

        self::assertSame(2, $supervisor->wait());
        self::assertStringStartsWith('Usage:', $supervisor->output());
    }

    private static function supervise($tree, $code, ...$arguments)
    {
        return Process::php(self::SUPERVISOR, "$tree", PHP_BINARY, '-r', $code, ...$arguments);
    }
}
