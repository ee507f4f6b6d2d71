--TEST--
Names that are taken are left alone, and each set is complete or absent
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_php_before_86();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

function load_after(string $declarations, string $then = ''): void
{
    $library = getenv('POLL_SO');
    $count = fn ($prefix) => "count(preg_grep('/^$prefix/', (new ReflectionExtension('poll'))->getClassNames()))";
    $code = "$declarations namespace { dl(" . var_export(basename($library), true) . ');'
        . "printf('Io %d, Time %d, RFC %d' . PHP_EOL, {$count('Io.[PI]')}, {$count('Time.[DT]')}, {$count('PollContext')});"
        . "$then }";
    run_php('-n', '-d', 'extension_dir="' . dirname($library) . '"', '-r', $code);
}

load_after('');
load_after('namespace Io\Poll { class InvalidHandleException {} }');
load_after('namespace Time { class TimeException {} }');
load_after('namespace Io\Poll { interface Handle {} }');
load_after('namespace { class StreamPollHandle {} }');
load_after('namespace { class TimerHandle {} }', 'echo get_parent_class("TimerHandle");');
load_after(
    'namespace Time { class Duration { function __construct(public $negative, public $nanoseconds, public $seconds) {} } }',
    <<<'PHP'
    $context = new Io\Poll\Context();
    $start = hrtime(true);
    $context->wait(new Time\Duration(false, 10_000_000, 0));
    $context->add(new TimerHandle(new Time\Duration(false, 10_000_000, 0)), [Io\Poll\Event::Read]);
    echo json_encode([count($context->wait()), hrtime(true) - $start >= 20_000_000]), "\n";
    foreach ([[true, 1, 0], [false, -1, 0], [false, 0, PHP_INT_MAX], [false, 0, '1'], [null, 0, 0]] as $fields) {
        try {
            $context->wait(new Time\Duration(...$fields));
        } catch (Error $error) {
            echo $error->getMessage(), "\n";
        }
    }
    PHP,
);
?>
--EXPECT--
Io 16, Time 2, RFC 1
exit code: 0
Io 0, Time 2, RFC 1
exit code: 0
Io 16, Time 0, RFC 1
exit code: 0
Io 0, Time 2, RFC 1
exit code: 0
Io 0, Time 2, RFC 1
exit code: 0
Io 16, Time 2, RFC 1
exit code: 0
Io 16, Time 0, RFC 1
[1,true]
Io\Poll\Context::wait(): Argument #1 ($timeout) must not be negative
The Time\Duration object has not been correctly initialized
The Time\Duration object has not been correctly initialized
The Time\Duration object has not been correctly initialized
The Time\Duration object has not been correctly initialized
exit code: 0
