--TEST--
Every wrapped function is among those compared, can be disabled, and can then be declared by the script
--FILE--
<?php

require __DIR__ . '/functions.php';

$functions = wrapped_functions();
echo count($functions) > 15 ? '' : "the source no longer shows which functions are wrapped\n";
$calls = file_get_contents(__DIR__ . '/calls.php');
foreach ($functions as $function) {
    str_contains($calls, "'$function'") or print "calls.php lacks $function()\n";
}

// A handle wraps the functions of an extension that may have come late.
$code = <<<'PHP'
    $use = function () {
        if (extension_loaded('poll')) {
            $context = new PollContext();
            $pair = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
            $context->add(new StreamPollHandle($pair[0]), POLL_EVENT_READ);
            extension_loaded('sockets') && $context->add(new SocketPollHandle(socket_import_stream($pair[1])), POLL_EVENT_READ);
            extension_loaded('curl') && $context->add(new CurlPollHandle(curl_multi_init()), POLL_EVENT_READ);
            $context->wait(0);
        }
    };
    foreach (explode(',', ini_get('disable_functions')) as $function) {
        try {
            $function();
        } catch (Error $error) {
            echo $error->getMessage(), "\n";
        }
        eval("function $function() { return 'the script\'s $function'; }");
        $use();
        echo $function(), "\n";
    }
    PHP;
$halves = array_chunk($functions, 2);
foreach (['all' => $functions, 'some' => array_column($halves, 0), 'the others' => array_column($halves, 1)] as $label => $disabled) {
    $arguments = ['-d', 'disable_functions=' . implode(',', $disabled), '-r', $code];
    compare_output($label, php_output(false, ...$arguments), php_output(true, ...$arguments));
}
?>
--EXPECT--
all: same
some: same
the others: same
