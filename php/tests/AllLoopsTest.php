<?php

namespace Poll\Tests;

use PHPUnit\Framework\TestCase;
use Poll\Tests\Support\AnyLoop;
use Poll\Tests\Support\Process;
use Poll\Tests\Support\Scratch;
use Poll\Tests\Support\Wrapper;

/** What all three loops promise. The libraries' stream_select() loops take the same tests wherever they can. */
final class AllLoopsTest extends TestCase
{
    public static function ours()
    {
        return AnyLoop::ours();
    }

    public static function all()
    {
        return AnyLoop::all();
    }

    /** @dataProvider all */
    public function testReadsStandardInputFromAFile(...$kind)
    {
        $process = AnyLoop::spawn($kind, '
            $loop->onReadable(STDIN, function ($cancel) {
                echo fread(STDIN, 100);
                feof(STDIN) && $cancel();
            });
            $loop->run();
        ', input: ['file', __FILE__, 'r']);

        self::assertStringEqualsFile(__FILE__, $process->succeed());
    }

    /** @dataProvider all */
    public function testReportsAPipeAtItsEnd(...$kind)
    {
        $child = proc_open(['printf', 'last words'], [1 => ['pipe', 'w']], $pipes);
        $loop = new AnyLoop(...$kind);
        self::collect($loop, $pipes[1], $received);
        $loop->run();

        self::assertSame('last words', $received);
    }

    /** @dataProvider all */
    public function testWakesTheWriterOfAFullPipeWhoseReaderLeft(...$kind)
    {
        $child = proc_open(['sleep', '0.05'], [['pipe', 'r']], $pipes);
        stream_set_blocking($pipes[0], false);
        $loop = new AnyLoop(...$kind);
        $loop->onWritable($pipes[0], function ($cancel) use ($pipes) {
            @fwrite($pipes[0], str_repeat('x', 1 << 20)) === false && $cancel();
        });
        $loop->run();

        self::assertStringContainsString('Broken pipe', error_get_last()['message']);
    }

    /** @dataProvider all */
    public function testReportsLinesThatPhpHasBuffered(...$kind)
    {
        [$near, $far] = self::pair();
        fwrite($far, "a\nb\nc\n");
        $loop = new AnyLoop(...$kind);
        $loop->onReadable($near, function ($cancel) use ($near, &$lines) {
            ($lines[] = fgets($near)) === "c\n" && $cancel();
        });
        $loop->run();

        self::assertSame(["a\n", "b\n", "c\n"], $lines);
    }

    /** @dataProvider all */
    public function testReadsAndWritesOneStream(...$kind)
    {
        $child = proc_open(['cat'], [['socket'], ['redirect', 0]], $pipes);
        $loop = new AnyLoop(...$kind);
        $rest = $sent = random_bytes(2 << 20);
        self::collect($loop, $pipes[0], $received);
        $loop->onWritable($pipes[0], function ($cancel) use ($pipes, &$rest) {
            $rest = substr($rest, fwrite($pipes[0], $rest));
            if ($rest === '') {
                $cancel();
                stream_socket_shutdown($pipes[0], STREAM_SHUT_WR);
            }
        });
        $loop->run();

        self::assertSame(md5($sent), md5($received));
    }

    /** @dataProvider all */
    public function testReportsBytesInsideTls(...$kind)
    {
        $scratch = new Scratch();
        $key = openssl_pkey_new(['private_key_type' => OPENSSL_KEYTYPE_EC, 'curve_name' => 'prime256v1']);
        openssl_x509_export(openssl_csr_sign(openssl_csr_new([], $key), null, $key, 1), $certificate);
        openssl_pkey_export($key, $secret);
        file_put_contents("$scratch/tls.pem", $certificate . $secret);
        $listener = stream_socket_server('tcp://127.0.0.1:0');
        $client = stream_socket_client(stream_socket_get_name($listener, false));
        $server = stream_socket_accept($listener);
        stream_context_set_option($server, 'ssl', 'local_cert', "$scratch/tls.pem");
        stream_context_set_option($client, 'ssl', 'verify_peer', false);
        stream_context_set_option($client, 'ssl', 'verify_peer_name', false);
        stream_set_blocking($server, false);
        stream_set_blocking($client, false);
        stream_set_read_buffer($client, 0);

        $loop = new AnyLoop(...$kind);
        $loop->onReadable($server, function ($cancel) use ($server) {
            if (stream_socket_enable_crypto($server, true, STREAM_CRYPTO_METHOD_TLS_SERVER)) {
                $cancel();
                fwrite($server, str_repeat('x', 16000));
            }
        });
        $secure = stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_CLIENT);
        $received = '';
        // One record, taken in sips: after the first, the socket is empty.
        $loop->onReadable($client, function ($cancel) use ($client, &$secure, &$received) {
            if (!$secure) {
                $secure = stream_socket_enable_crypto($client, true, STREAM_CRYPTO_METHOD_TLS_CLIENT);
            } elseif (strlen($received .= fread($client, 1000)) === 16000) {
                $cancel();
            }
        });
        $loop->run();

        self::assertSame(str_repeat('x', 16000), $received);
    }

    /** @dataProvider ours */
    public function testWatchesDescriptorsAbove1024(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        for ($i = 0; $i < 1100; $i++) {
            self::collect($loop, self::pair("$i")[0], $received[$i]);
        }
        $loop->run();

        self::assertSame(array_map('strval', range(0, 1099)), $received);
    }

    /** @dataProvider ours */
    public function testLetsGoOfAStreamBeforeItWaitsAgain(...$kind)
    {
        [$near, $far] = self::pair();
        $loop = new AnyLoop(...$kind);
        $loop->onWritable($far, fn ($cancel) => $cancel());
        unset($far);
        self::collect($loop, $near, $received);
        $loop->run();

        self::assertTrue(feof($near));
    }

    public static function closable()
    {
        foreach (AnyLoop::ours(['react', 'revolt']) as $name => $kind) {
            yield "a socket, $name" => [fn () => stream_socket_server('tcp://127.0.0.1:0'), ...$kind];
            yield "a file, $name" => [tmpfile(...), ...$kind];
        }
    }

    /** @dataProvider closable */
    public function testAStreamClosedUnderACallbackIsAnErrorUntilItIsCancelled($open, ...$kind)
    {
        $stream = $open();
        $loop = new AnyLoop(...$kind);
        $cancel = $loop->onReadable($stream, fn () => null);
        $loop->after(0, function () use ($loop, $stream, &$ended) {
            fclose($stream);
            // An add() between the close and the wait must not hide it.
            self::collect($loop, self::pair('fine')[0], $ended);
        });

        foreach (['first', 'second'] as $run) {
            try {
                $loop->run();
                self::fail("The $run run() returned");
            } catch (\Error $error) {
                self::assertStringContainsString('Stream #' . (int) $stream . ' was closed', $error->getMessage());
            }
        }
        $cancel();
        $loop->run();
        self::assertSame('fine', $ended);
    }

    /** @dataProvider closable */
    public function testAClosedStreamDoesNotLeaveTheLoopWaiting($open, ...$kind)
    {
        $stream = $open();
        $loop = new AnyLoop(...$kind);
        $loop->onReadable($stream, fn () => null);
        $loop->after(0.01, fn () => fclose($stream));

        $this->expectExceptionMessage('was closed');
        $loop->run();
    }

    /** @dataProvider all */
    public function testAStreamMayBeClosedJustBeforeItsCallbacksAreCancelled(...$kind)
    {
        [$near, $far] = self::pair();
        $loop = new AnyLoop(...$kind);
        $cancelRead = $loop->onReadable($near, fn () => self::fail('Nothing was sent'));
        $loop->onWritable($near, function ($cancel) use ($loop, $near, $cancelRead, &$received) {
            fclose($near);
            self::collect($loop, self::pair('reused')[0], $received);
            $cancel();
            $cancelRead();
        });
        $loop->run();

        self::assertSame('reused', $received);
    }

    /** Workerman's Select has a coarse clock, and keeps no order among equals. */
    public static function exact()
    {
        return array_diff_key(iterator_to_array(AnyLoop::all()), ['workerman on select' => true]);
    }

    /** @dataProvider exact */
    public function testTimersAreNeverEarlyAndKeepTheirOrder(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $intervals = [0, 0, 0.0001, 0.0005, 0.0005, 0.001, 0.0015, ...array_fill(0, 200, 0.01)];
        foreach ($intervals as $index => $seconds) {
            $earliest = hrtime(true) + $seconds * 1e9;
            $loop->after($seconds, function () use ($index, $earliest, &$order) {
                $order[] = hrtime(true) >= $earliest ? $index : 'early';
            });
        }
        $loop->run();

        self::assertSame(array_keys($intervals), $order);
    }

    /** @dataProvider all */
    public function testAZeroPeriodStarvesNothing(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        self::collect($loop, self::pair('heard')[0], $received);
        $loop->every(0, function ($cancel) use (&$ticks) {
            ++$ticks === 1000 && $cancel();
        });
        $loop->run();

        self::assertSame([1000, 'heard'], [$ticks, $received]);
    }

    /** @dataProvider ours */
    public function testAnEnormousIntervalNeitherFiresNorPolls(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        foreach ([1e10, PHP_INT_MAX, PHP_FLOAT_MAX, INF] as $seconds) {
            $timers[] = $loop->after($seconds, fn () => self::fail("$seconds s passed"));
            $timers[] = $loop->every($seconds, fn () => self::fail("$seconds s passed"));
        }
        $child = proc_open(['sleep', '0.2'], [1 => ['pipe', 'w']], $pipes);
        $loop->onReadable($pipes[1], fn ($cancel) => array_map('call_user_func', [$cancel, ...$timers]));
        $sleeps = getrusage()['ru_nvcsw'];
        $loop->run();

        self::assertLessThan(50, getrusage()['ru_nvcsw'] - $sleeps);
    }

    /** @dataProvider ours */
    public function testTimersOfAllLengthsFireByDeadlineThoughMostAreCancelled(...$kind)
    {
        mt_srand(1);
        $loop = new AnyLoop(...$kind);
        [$pending, $added, $faults] = [[], 0, []];
        $add = function () use ($loop, &$add, &$pending, &$added, &$faults) {
            [$id, $delay] = [$added++, mt_rand(0, 20_000) * 1000];
            $earliest = hrtime(true) + $delay;
            $cancel = $loop->after($delay / 1e9, function () use ($id, $earliest, $add, &$pending, &$added, &$faults) {
                if (!isset($pending[$id]) || hrtime(true) < $earliest || min(array_column($pending, 0)) < $earliest) {
                    $faults[] = $id;
                }
                unset($pending[$id]);
                if ($added < 3000) {
                    array_map($add, range(1, 4));
                    foreach (array_rand($pending, 3) as $other) {
                        $pending[$other][1]();
                        unset($pending[$other]);
                    }
                }
            });
            $pending[$id] = [hrtime(true) + $delay + 1000, $cancel];
        };
        array_map($add, range(1, 200));
        $loop->run();

        self::assertSame([[], []], [$faults, $pending]);
    }

    /** @dataProvider ours */
    public function testAPeriodicTimerFoldsTheTicksThatItMissed(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $start = hrtime(true);
        $loop->every(0.01, function ($cancel) use (&$times) {
            $times[] = hrtime(true);
            count($times) === 1 && usleep(100_000);
            count($times) === 5 && $cancel();
        });
        $loop->run();

        // The second is late for the period that ended at 110 ms, and each of the others has a period of its own.
        self::assertGreaterThanOrEqual(140e6, $times[4] - $start);
    }

    /** @dataProvider all */
    public function testALateTickIsNotFollowedByAnEarlyOne(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $loop->every(0.1, function ($cancel) use ($loop, &$times, &$stalledUntil) {
            $times[] = hrtime(true);
            count($times) === 3 && $cancel();
            count($times) === 1 && $loop->after(0.05, function () use (&$stalledUntil) {
                usleep(130_000);
                $stalledUntil = hrtime(true);
            });
        });
        $loop->run();

        // On a busy machine the stall may come after the second tick, and then says nothing.
        self::assertGreaterThanOrEqual(95e6, $times[2] - ($stalledUntil < $times[1] ? $stalledUntil : $times[0]));
    }

    public static function reconnections()
    {
        foreach (AnyLoop::ours() as $name => $kind) {
            foreach (['keeps the old', 'closes the old', 'has none for a while', 'is wrapped again'] as $way) {
                yield "$name, $way" => [$way, ...$kind];
            }
        }
    }

    /** @dataProvider reconnections */
    public function testFollowsAUserWrapperToItsNextStream($way, ...$kind)
    {
        $loop = new AnyLoop(...$kind);
        [$old, $oldPeer] = self::pair();
        [$stream, $wrapper] = Wrapper::around($old);
        $way === 'is wrapped again' && [$stream] = Wrapper::around($stream);
        $loop->onReadable($stream, function ($cancel) use ($wrapper, &$received) {
            $received .= fread($wrapper->inner, 10);
            $cancel();
        });
        $reconnect = function () use ($wrapper, &$peer) {
            [$wrapper->inner, $peer] = self::pair('new');
        };
        $loop->after(0.001, function () use ($loop, $way, $wrapper, $old, $oldPeer, $reconnect) {
            $way === 'keeps the old' ? fwrite($oldPeer, 'old') : fclose($old);
            $wrapper->inner = false;
            $way === 'has none for a while' ? $loop->after(0.02, $reconnect) : $reconnect();
        });
        $loop->real->getStatistics();
        $loop->run();

        self::assertSame('new', $received);
        self::assertLessThan(15, $loop->real->getStatistics()['waits']);
    }

    /** @dataProvider ours */
    public function testATimerWhoseCallbackHasThrownDoesNotMakeTheLoopSpin(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $child = proc_open(['sleep', '0.05'], [1 => ['pipe', 'w']], $pipes);
        self::collect($loop, $pipes[1], $received);
        $loop->after(0, fn () => throw new \DomainException());
        $loop->real->getStatistics();
        try {
            $loop->run();
        } catch (\Throwable) {
            $loop->run();
        }

        self::assertContains($loop->real->getStatistics()['waits'], range(1, 8));
    }

    /** @dataProvider ours */
    public function testATimerCostsNoMoreBesideManyFiles(...$kind)
    {
        $cost = function ($files) use ($kind) {
            $loop = new AnyLoop(...$kind);
            while ($files--) {
                $loop->onReadable(fopen(__FILE__, 'r'), fn () => null);
            }
            $loop->after(0, function () use ($loop, &$cost) {
                $cost = -self::processorTime();
                for ($i = 0; $i < 20_000; $i++) {
                    $loop->after(5, fn () => null)();
                }
                $cost += self::processorTime();
                $loop->real->stop();
            });
            $loop->run();

            return $cost;
        };
        $few = $cost(10);
        $many = $cost(4000);
        gc_collect_cycles();

        self::assertLessThan(5 * $few, $many);
    }

    /** @dataProvider exact */
    public function testATimerCancelledByItsNeighbourDoesNotFire(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $loop->after(0, function () use (&$second, &$fired) {
            $fired[] = 'first';
            $second();
        });
        $second = $loop->after(0, function () use (&$fired) {
            $fired[] = 'second';
        });
        usleep(1000);
        $loop->run();

        self::assertSame(['first'], $fired);
    }

    /** @dataProvider ours */
    public function testMemoryStaysFlat(...$kind)
    {
        $loop = new AnyLoop(...$kind);
        $churn = function () use ($loop) {
            for ($i = 0; $i < 3000; $i++) {
                $cancelTimeout = $loop->after(3600, fn () => null);
                $cancelSignal = $loop->onSignal(SIGUSR1, fn () => null);
                self::collect($loop, self::pair('x')[0], $received);
                $loop->after(0, fn () => [$cancelTimeout(), $cancelSignal()]);
                $loop->run();
            }
            gc_collect_cycles();

            return memory_get_usage();
        };

        self::assertLessThan($churn() + 3000, $churn());
    }

    public static function restoring()
    {
        return AnyLoop::ours(['react', 'revolt']);
    }

    /** @dataProvider restoring */
    public function testSignalsNeedNoPcntlAndGetTheirDefaultBack(...$kind)
    {
        $process = AnyLoop::spawn($kind, '
            $loop->onSignal(SignalHandle::SIGTERM, function ($cancel) {
                $cancel();
                echo "caught\n";
            });
            $loop->after(0, fn () => print "ready\n");
            $loop->after(3600, fn () => null);
            $loop->run();
        ', ['-ddisable_functions=' . implode(',', get_extension_funcs('pcntl'))]);

        foreach (['/ready/', '/caught/'] as $stage) {
            $process->expect($stage);
            $process->signal(SIGTERM);
        }
        self::assertSame(-SIGTERM, $process->wait());
    }

    /** @dataProvider all */
    public function testHandlersFromPcntlSignalRun(...$kind)
    {
        $process = AnyLoop::spawn($kind, '
            pcntl_signal(SIGUSR1, function () use (&$caught) {
                $caught = true;
            });
            // As in every worker. Workerman runs the handlers only while it has a signal of its own.
            $other = $loop->library === "workerman" ? $loop->onSignal(SIGUSR2, fn () => null) : fn () => null;
            $loop->every(0.05, function ($cancel) use (&$caught, $other) {
                $caught ? [$cancel(), $other()] : print "ready\n";
            });
            $loop->run();
        ');
        $process->expect('/ready/');
        $process->signal(SIGUSR1);

        self::assertMatchesRegularExpression('/^(ready\n)+$/D', $process->succeed());
    }

    /** @dataProvider all */
    public function testAForkedChildAndItsParentEachKeepTheLoop(...$kind)
    {
        $process = AnyLoop::spawn($kind, '
            [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $role = "parent";
            $loop->onReadable($near, function ($cancel) use ($near, &$role) {
                echo "$role read ", fread($near, 9), "\n";
                $cancel();
                posix_kill(getmypid(), SIGUSR1);
            });
            $loop->onSignal(SIGUSR1, function ($cancel) use (&$role) {
                echo "$role signalled\n";
                $cancel();
            });
            $loop->after(0.02, function () use ($far, &$role) {
                if ($child = pcntl_fork()) {
                    pcntl_waitpid($child, $status);
                } else {
                    $role = "child";
                }
                fwrite($far, $role);
            });
            $loop->run();
        ');

        self::assertSame(
            "child read child\nchild signalled\nparent read parent\nparent signalled\n",
            $process->succeed(),
        );
    }

    /**
     * @testWith ["Poll\\React\\PollLoop::install();"]
     *           ["new Poll\\Revolt\\PollDriver();"]
     *           ["new Poll\\Workerman\\PollEvent();"]
     */
    public function testSaysHowToInstallTheExtension($code)
    {
        $autoload = __DIR__ . '/vendor/autoload.php';
        $process = new Process([PHP_BINARY, '-n', '-r', "require \$argv[1]; $code", $autoload]);

        self::assertSame(255, $process->wait());
        self::assertStringContainsString('add "extension=poll.so" to php.ini', $process->output());
    }

    /** Unlike the clock, this does not count other processes. */
    private static function processorTime()
    {
        $usage = getrusage();

        return $usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']
            + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) / 1e6;
    }

    private static function pair($sent = '')
    {
        $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        fwrite($pair[1], $sent);

        return $pair;
    }

    /** Reads a stream to its end. */
    private static function collect($loop, $stream, &$received)
    {
        stream_set_blocking($stream, false);
        $loop->onReadable($stream, function ($cancel) use ($stream, &$received) {
            $received .= fread($stream, 65536);
            feof($stream) && $cancel();
        });
    }
}
