--TEST--
If a host has declared only an empty Io\Poll\Handle, our handles implement it and the rest is declared
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
require __DIR__ . '/../inc/probe.php';
need_php_before_86();
need_probe('host');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

run_php('-n', '-d', 'extension="' . __DIR__ . '/host.so"', '-d', 'extension="' . getenv('POLL_SO') . '"', '-r', <<<'PHP'
    echo 'the interface is of ', (new ReflectionClass(Io\Poll\Handle::class))->getExtensionName(), "\n";
    echo 'ours: ', count(preg_grep('/^Io.[PI]/', (new ReflectionExtension('poll'))->getClassNames())), "\n";
    $context = new Io\Poll\Context();
    $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    $context->add(new TimerHandle(0), [Io\Poll\Event::Read]);
    $context->add(new StreamPollHandle($pair[0]), [Io\Poll\Event::Write]);
    echo 'ready: ', count($context->wait()), "\n";
    try {
        $context->add(new HostHandle(), [Io\Poll\Event::Read]);
    } catch (Exception $thrown) {
        echo $thrown::class, "\n";
    }
    PHP);
?>
--EXPECT--
the interface is of host
ours: 15
ready: 2
Io\Poll\InvalidHandleException
exit code: 0
