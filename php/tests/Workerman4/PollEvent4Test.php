<?php

namespace Poll\Tests\Workerman4;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\Process;
use Poll\Workerman\PollEvent4;

/** The loop for Workerman 4 does what that version's Select does. Its interface needs a process of its own. */
final class PollEvent4Test extends TestCase
{
    private const SELECT = 'Workerman\Events\Select';

    public static function programs()
    {
        yield 'a turn runs signals, timers, readers and writers' => ['
            $loop->add($near, Flags::EV_WRITE, fn () => exit("write"));
            $loop->add($near, Flags::EV_READ, fn ($stream) => print "read " . fread($stream, 1) . " ");
            $loop->add(0, Flags::EV_TIMER_ONCE, "printf", ["%s ", "timer"]);
            $loop->add(SIGUSR1, Flags::EV_SIGNAL, fn ($signal) => print $signal === SIGUSR1 ? "signal " : "");
            fwrite($far, "x");
            posix_kill(getmypid(), SIGUSR1);
        ', 'signal timer read x write'];
        yield 'a timer is counted while it runs' => ['
            $loop->add("0.002", Flags::EV_TIMER_ONCE, function () use ($loop) {
                echo $loop->getTimerCount();
                $loop->add(0.001, Flags::EV_TIMER, fn () => exit(" " . $loop->getTimerCount()));
            });
        ', '1 1'];
        yield 'a timer that throws stops the worker' => ['
            Workerman\Worker::$logFile = "/dev/null";
            $loop->add(0, Flags::EV_TIMER, fn () => throw new Exception("Boom"));
        ', 'Exception: Boom%a', 250];
        yield 'a reader that throws ends the loop' => ['
            $loop->add($near, Flags::EV_READ, fn () => throw new Exception("Boom"));
            fclose($far);
        ', 'caught Boom'];
        yield 'a signal handler that throws ends the loop' => ['
            $loop->add(SIGUSR1, Flags::EV_SIGNAL, fn () => throw new Exception("Boom"));
            $loop->add(0, Flags::EV_TIMER_ONCE, "posix_kill", [getmypid(), SIGUSR1]);
        ', 'caught Boom'];
        yield 'the program\'s own signal handler runs' => ['
            pcntl_signal(SIGALRM, fn () => exit("alarm"));
            $loop->add(0, Flags::EV_TIMER_ONCE, "posix_kill", [getmypid(), SIGALRM]);
        ', 'alarm'];
        yield 'a deleted signal is ignored' => ['
            $loop->add(SIGTERM, Flags::EV_SIGNAL, fn () => print "called");
            echo json_encode($loop->del(SIGTERM, Flags::EV_SIGNAL));
            posix_kill(getmypid(), SIGTERM);
            $loop->add(0.002, Flags::EV_TIMER_ONCE, fn () => exit(" alive"));
        ', 'false alive'];
        yield 'urgent data' => ['
            $listener = stream_socket_server("tcp://127.0.0.1:0");
            $client = stream_socket_client("tcp://" . stream_socket_get_name($listener, false));
            $loop->add($client, Flags::EV_EXCEPT, fn ($stream) => exit(stream_socket_recvfrom($stream, 1, STREAM_OOB)));
            $peer = stream_socket_accept($listener);
            $loop->add(0.002, Flags::EV_TIMER_ONCE, "stream_socket_sendto", [$peer, "!", STREAM_OOB]);
        ', '!'];
        yield 'a callback need not exist until it is called' => ['
            $loop->add($near, Flags::EV_WRITE, "later");
            $loop->add(0, Flags::EV_TIMER_ONCE, "later");
            eval(\'function later($stream = null) { $stream ? exit("stream") : print "timer "; }\');
        ', 'timer stream'];
        yield 'arguments are converted as in weak mode' => ['
            $loop->add(0, Flags::EV_TIMER_ONCE, fn (int $number) => exit(json_encode($number)), ["7"]);
        ', '7'];
    }

    /** @dataProvider programs */
    public function testRuns($code, $output, $status = 0, $class = PollEvent4::class)
    {
        $process = Process::snippet('use Workerman\Events\EventInterface as Flags;
            require ' . var_export(__DIR__ . '/autoload.php', true) . ";
            \$loop = new $class();" . '
            [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);' . $code . '
            try {
                $loop->loop();
            } catch (Exception $thrown) {
                echo "caught ", $thrown->getMessage();
            }
        ');

        self::assertSame($status, $process->wait(), $process->output());
        self::assertStringMatchesFormat($output, $process->output());
    }

    /**
     * @dataProvider programs
     * @group workerman-4
     */
    public function testRunsAlikeOnSelect($code, $output, $status = 0)
    {
        $this->testRuns($code, $output, $status, self::SELECT);
    }

    /** @group workerman-4 */
    public function testRandomProgramsLeaveTheTraceThatTheyLeaveOnSelect()
    {
        foreach (range(1, 20) as $seed) {
            $start = fn ($class) => Process::php(__DIR__ . '/random-program.php', $class, $seed);
            [$stock, $ours] = [$start(self::SELECT), $start(PollEvent4::class)];

            self::assertStringEndsWith("end\n", $stock->succeed());
            self::assertSame($stock->output(), $ours->succeed(), "seed $seed");
        }
    }
}
