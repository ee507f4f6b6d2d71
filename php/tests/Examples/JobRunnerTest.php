<?php

namespace Poll\Tests\Examples;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;
use Poll\Tests\Support\Scratch;

final class JobRunnerTest extends TestCase
{
    private const RUNNER = Process::ROOT . '/examples/job-runner/runner.php';

    /** Prints its arguments. "wait" makes it wait for a file, and "fail" makes it fail. */
    private const JOB = 'printf "[%s]" "$@"; [ "$1" != wait ] || until [ -e "$2" ] || [ ! -e "${2%/*}" ]; do sleep 0.02;
        done; [ "$1" != fail ] || { echo oops >&2; exit 3; }';

    private $home;
    private $spool;
    private $runner;

    protected function setUp(): void
    {
        $this->home = new Scratch();
        mkdir($this->spool = "$this->home/spool");
        mkdir("$this->home/output");
    }

    protected function tearDown(): void
    {
        $this->runner = $this->home = null;
    }

    public function testMissesNothingBeforeStartUpOrWhileAJobRuns()
    {
        $this->submit('early.csv', 'early,1');
        $this->start();
        $this->runner->expect('/done \S+early/');
        $this->submit('long.csv', "long,wait,$this->home/go");
        $this->runner->await('the long job', fn () => isset($this->outputs()['long']));
        foreach (['first', 'second'] as $id) {
            $this->submit('same name.csv', "$id,2");
            $this->runner->await('the claim', fn () => !glob("$this->spool/*.csv"));
        }
        $this->submit('.moved.csv', 'moved,3');
        rename("$this->spool/.moved.csv", "$this->spool/MOVED.CSV");
        $this->submit('failing.csv', 'failing,fail');
        $this->submit('notes.txt', 'ignored,4');
        touch("$this->home/go");
        $this->runner->expect('/failed \S+failing.csv: job failing ended with status 3/');

        self::assertSame([
            'early' => '[1]', 'failing' => "[fail]oops\n", 'first' => '[2]', 'long' => "[wait][$this->home/go]",
            'moved' => '[3]', 'second' => '[2]',
        ], $this->outputs());
        self::assertCount(5, glob("$this->spool/done/*"));
        self::assertSame([], $this->runner->children());
    }

    public function testWaitsForTheWriterToFinish()
    {
        $this->start();
        fwrite($file = fopen("$this->spool/slow.csv", 'we'), 'slow,first');
        $this->submit('quick.csv', 'quick,1');
        $this->runner->expect('/done \S+quick/');
        fwrite($file, ',second');
        fclose($file);
        $this->runner->expect('/done \S+slow/');

        self::assertSame('[first][second]', $this->outputs()['slow']);
    }

    public function testMissesNothingWhenTheKernelsQueueOverflows()
    {
        $this->start();
        $this->runner->signal(SIGSTOP);
        $this->runner->await('it stops', fn () => str_contains(file_get_contents(
            "/proc/{$this->runner->pid}/status",
        ), '(stopped)'));
        // The kernel merges an event only with the one just before it.
        for ($i = (int) file_get_contents('/proc/sys/fs/inotify/max_queued_events'); $i >= 0; $i--) {
            fclose(fopen("$this->spool/noise" . $i % 2, 'c'));
        }
        foreach (range(1, 20) as $i) {
            $this->submit("$i.csv", "job$i,$i");
            $expected["job$i"] = "[$i]";
        }
        $this->runner->signal(SIGCONT);
        $this->runner->expect('/ done /', 20);

        self::assertSame(2, substr_count($this->runner->output(), 'Scanning'));
        self::assertEquals($expected, $this->outputs());
    }

    public function testReadsFilesAsPeopleSaveThem()
    {
        $files = [
            'crlf' => ["crlf,a,b\r\n", '[a][b]'],
            'cr' => ["cr,a\r", '[a]'],
            'bom' => ["\u{FEFF}\"bom\",a\n", '[a]'],
            'blank' => ["\nblank,a\r\n\r\n , \r\n", '[a]'],
            'spaced' => ['spaced , a b, " c " ', '[a b][ c ]'],
            'quoted' => ["quoted,\"a,\"\"b\"\"\nc\",\"C:\\\",5\" disk", "[a,\"b\"\nc][C:\\][5\" disk]"],
            'semicolons' => ["\"semicolons\";1,5;\"a;b\"\r\n;;\r\n", '[1,5][a;b]'],
            'tabs' => ["tabs\t\ta, b;c\n", '[][a, b;c]'],
            'empty' => ['empty,,0,', '[][0][]'],
            'shell' => ['shell,$(id);`id`,*', '[$(id);`id`][*]'],
            'Zoë 1.2' => ["Zoë 1.2,à\u{2028}Å", "[à\u{2028}Å]"],
        ];
        $this->start();
        foreach ($files as $id => [$text]) {
            $this->submit("$id.csv", $text);
        }
        $this->runner->expect('/ (done|rejected) /', count($files));

        self::assertEquals(array_map(fn ($file) => $file[1], $files), $this->outputs(), $this->runner->output());
    }

    public function testSetsMalformedFilesAside()
    {
        $files = [
            '' => 'has 0 lines',
            "id,name\nreal,1" => 'has 2 lines',
            'a,"unclosed' => 'field 2 has a misplaced quote',
            'a,"b"c' => 'field 2 has a misplaced quote',
            'a|b|c' => 'end at a comma',
            "caf\xE9,1" => 'not UTF-8',
            "a\0,\0b\0" => 'not UTF-8',
            'a,' . str_repeat('x', 70000) => 'longer than 65536',
            '../escaped,1' => 'the job id',
            "$this->home/escaped,1" => 'the job id',
            '..,1' => 'the job id',
            ',1' => 'the job id',
            "\"a\n\",1" => 'the job id',
            str_repeat('x', 300) => 'the job id',
        ];
        $this->start();
        foreach (array_keys($files) as $index => $text) {
            $this->submit("$index.csv", $text);
            self::assertStringContainsString($files[$text], $this->runner->expect("/rejected \S+-$index.csv.*/")[0]);
        }
        posix_mkfifo("$this->home/pipe", 0600);
        rename("$this->home/pipe", "$this->spool/pipe.csv");
        $this->runner->expect('/rejected \S+pipe.csv: it is not a regular file/');

        self::assertCount(count($files) + 1, glob("$this->spool/rejected/*"));
        self::assertSame([], $this->outputs());
        self::assertSame(["$this->home/output", $this->spool], glob("$this->home/*"));
    }

    public function testOnSigtermFinishesItsJobAndKeepsTheRestForTheNextStart()
    {
        $this->start();
        $this->submit('a.csv', "a,wait,$this->home/go");
        $this->submit('b.csv', 'b,1');
        $this->runner->await('both claims', fn () => count(glob("$this->spool/queued/*")) === 2 && $this->outputs());
        $rival = Process::php(self::RUNNER, $this->spool, "$this->home/output", 'true');
        self::assertSame(1, $rival->wait());
        self::assertStringContainsString('Another runner', $rival->output());

        $this->runner->signal(SIGTERM);
        $this->runner->expect('/Stopping after 1 jobs/');
        touch("$this->home/go");
        $this->runner->succeed();
        self::assertSame(['a'], array_keys($this->outputs()));

        $this->start();
        $this->runner->expect('/done \S+b.csv/');
        self::assertSame(['a' => "[wait][$this->home/go]", 'b' => '[1]'], $this->outputs());
    }

    /** @dataProvider endsOfTheSpool */
    public function testEndsWhenTheSpoolIsGoneOrReplaced($commands)
    {
        mkdir("$this->home/site/spool", recursive: true);
        symlink('site', "$this->home/current");
        $this->spool = "$this->home/current/spool";
        $this->start();
        exec('cd ' . escapeshellarg("$this->home") . " && $commands");

        self::assertSame(1, $this->runner->wait());
        self::assertStringContainsString('was moved or deleted', $this->runner->output());
    }

    public static function endsOfTheSpool()
    {
        return [
            'moved' => ['mv site/spool elsewhere'],
            'made again while the runner holds its lock' => ['rm -r site/spool && mkdir site/spool'],
            'its parent replaced' => ['mv site old && mkdir -p site/spool'],
            'a link swapped' => ['mkdir -p new/spool && ln -sfn new current'],
        ];
    }

    private function start()
    {
        $this->runner = Process::php(self::RUNNER, $this->spool, "$this->home/output", 'sh', '-c', self::JOB, 'job');
        $this->runner->expect('/Ready/');
    }

    private function submit($name, $text)
    {
        file_put_contents("$this->spool/$name", $text);
    }

    private function outputs()
    {
        foreach (glob("$this->home/output/*") as $path) {
            $outputs[basename($path, '.log')] = file_get_contents($path);
        }

        return $outputs ?? [];
    }
}
