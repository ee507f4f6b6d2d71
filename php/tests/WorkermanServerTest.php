<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;
use Poll\Tests\Support\Scratch;

/**
 * The real Workerman, with its master, its workers and its commands.
 *
 * @group workerman
 */
final class WorkermanServerTest extends TestCase
{
    private const CLIENTS = 3000;
    private const STARTED = '/^started (\d+) on Poll\\\\Workerman\\\\PollEvent$/m';

    private $directory;
    private $address;
    private $master;

    protected function setUp(): void
    {
        $this->directory = new Scratch('poll-workerman-');
        $this->address = stream_socket_get_name(stream_socket_server('tcp://127.0.0.1:0'), false);
        $this->master = $this->command('start');
    }

    protected function tearDown(): void
    {
        // Workers outlive a master that is killed.
        if ($this->master->isRunning()) {
            $this->master->signal(SIGSTOP);
            array_map(fn ($worker) => posix_kill($worker, SIGKILL), $this->master->children());
        }
        $this->master = $this->directory = null;
    }

    public function testServesThousandsOfClientsAndTakesItsCommands()
    {
        $this->master->expect(self::STARTED, 2);
        $first = $this->master->children();
        $clients = array_map($this->connect(...), range(1, self::CLIENTS));
        foreach ($clients as $index => $client) {
            fwrite($client, "hello $index\n");
        }
        self::assertSame(preg_filter('/.+/', "hello $0\n", array_keys($clients)), array_map('fgets', $clients));

        fwrite($last = end($clients), "large\n");
        self::assertSame(md5(implode(' ', range(1, 2_000_000)) . "\n"), md5(fgets($last)));
        fwrite($last, "count\n");
        self::assertSame(["1\n", "2\n", "3\n", "done\n"], array_map(fn () => fgets($last), range(0, 3)));

        // The command gives the workers a fixed time to answer.
        $this->master->await('a full status', fn () => $this->countConnections() === self::CLIENTS);

        $this->command('reload')->succeed();
        $this->master->expect(self::STARTED, 4);
        self::assertEqualsCanonicalizing($first, $this->workersThat('reloaded'));
        self::assertSame([''], array_unique(array_map('stream_get_contents', $clients)));
        fwrite($client = $this->connect(), "again\n");
        self::assertSame("again\n", fgets($client));

        $second = $this->master->children();
        // The command waits until the master is reaped.
        $stop = $this->command('stop');
        self::assertDoesNotMatchRegularExpression('/exit with status|Warning|Error/', $this->master->succeed());
        self::assertStringContainsString('stop success', $stop->succeed());
        self::assertEqualsCanonicalizing([...$first, ...$second], $this->workersThat('stopped'));
    }

    private function command($name)
    {
        return new Process(
            Process::phpCommand(__DIR__ . '/Programs/workerman-server.php', $name),
            ['DIRECTORY' => "$this->directory", 'ADDRESS' => $this->address],
        );
    }

    private function connect()
    {
        return stream_socket_client("tcp://$this->address");
    }

    private function countConnections()
    {
        preg_match('/^Summary\s+\S+\s+-\s+-\s+(\d+)/m', $this->command('status')->succeed(), $summary);

        return (int) ($summary[1] ?? 0);
    }

    private function workersThat($verb)
    {
        preg_match_all("/^$verb (\\d+)$/m", $this->master->output(), $matches);

        return array_map('intval', $matches[1]);
    }
}
