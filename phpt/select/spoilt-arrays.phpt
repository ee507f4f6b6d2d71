--TEST--
A wrapper or an error handler may do anything to the arrays of a select that is under way
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_descriptors(1200);
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

final class Meddler
{
    public static Closure $meddle;
    public static array $kept = [];
    public $context;
    private array $pair;

    public function stream_open(): bool
    {
        return (bool) self::$kept[] = $this->pair = ready_pair();
    }

    public function stream_cast()
    {
        (self::$meddle)();
        return $this->pair[0];
    }
}

stream_wrapper_register('meddler', Meddler::class);
$crowd = array_map(fn () => fopen('/dev/null', 'r'), range(1, 1100));
$actions = [
    'frees it' => fn (&$read) => $read = [],
    'makes it a string' => fn (&$read) => $read = str_repeat('x', 99),
    'grows it' => fn (&$read) => array_push($read, ...array_fill(0, 100, $crowd[1099])),
    'gives it a name' => fn (&$read) => $read['name'] = $crowd[1099],
    'takes the last away' => function (&$read) {
        unset($read[array_key_last($read)]);
    },
    'suspends' => fn () => Fiber::suspend(),
];
foreach ($actions as $name => $action) {
    $read = [fopen('meddler://', 'r'), fopen('meddler://', 'r')];
    Meddler::$meddle = function () use (&$read, $action) {
        $action($read);
    };
    $fiber = new Fiber(function () use (&$read, $name) {
        say($name, [stream_select($read, $none, $none, 0), is_array($read) ? count($read) : 'no array']);
    });
    for ($fiber->start(); !$fiber->isTerminated(); $fiber->resume()) {
        $other = [$crowd[1098]];
        stream_select($other, $none, $none, 0);
    }
}

set_error_handler(function () use (&$read) {
    $read = null;
});
$read = [$crowd[1099], fopen('php://memory', 'r'), fopen('php://memory', 'r')];
say('an error handler frees it', [stream_select($read, $none, $none, 0), $read]);
?>
--EXPECT--
frees it: [1,0]
makes it a string: [1,"no array"]
grows it: [2,2]
gives it a name: [2,2]
takes the last away: [1,0]
suspends: [2,2]
an error handler frees it: [1,null]
