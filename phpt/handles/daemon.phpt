--TEST--
In a daemon that has closed 0, 1 and 2, the extension takes none of them, and output is no event
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('pcntl', 'posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

run_code('require ' . var_export(__DIR__ . '/../inc/fixtures.php', true) . ';' . <<<'PHP'
    ignore_user_abort(true);
    $report = fopen('php://fd/1', 'w');
    [$process, $pipe] = held_process();
    [$directory, $number] = [scratch_directory(), descriptor_of($pipe)];
    $check = function (string $label) use ($report) {
        $taken = array_filter([0, 1, 2], fn ($number) => @fopen("php://fd/$number", 'r'));
        fwrite($report, "$label: [" . implode(', ', $taken) . "]\n");
    };
    array_map('fclose', [STDIN, STDOUT, STDERR]);
    $check('closed');

    $context = context();
    $handles = idle_handles($process, $directory) + [
        'tree' => new FileWatchHandle($directory, FileWatchHandle::CREATED, true),
        'passed on' => passing_on(new NotifyHandle()),
        'numbered' => user_handle(fn () => $number),
    ];
    foreach ($handles as $name => $handle) {
        $context->add($handle, $name === 'numbered' ? 0 : POLL_EVENT_READ, $name);
    }
    $work = function (string $label) use ($context, $handles, $report, $check) {
        $context->wait(0);
        $check($label);
        echo "\x0a\x0f\xff and eight bytes for an eventfd\n";
        error_log("\x0a\x0f\xff");
        $ready = count($context->wait(0));
        send(SIGUSR1);
        $context->wait(PATIENCE);
        $isAlone = $handles['signal']->getDelivered() === [SIGUSR1];
        fwrite($report, json_encode(['ready after output' => $ready, 'the signal alone' => $isAlone]) . "\n");
    };
    $work('made');
    reap(in_child(fn () => $work('renewed in a child')));
    $work = $context = $handles = $handle = null;
    $check('released');
    // Output that fails has set another exit code.
    exit(0);
    PHP);
?>
--EXPECT--
closed: []
made: []
{"ready after output":0,"the signal alone":true}
renewed in a child: []
{"ready after output":0,"the signal alone":true}
released: []
