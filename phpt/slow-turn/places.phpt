--TEST--
An entry begins with the line that blocks
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

function quiet_socket()
{
    stream_set_timeout(($GLOBALS['kept'][] = tcp_pair())[0], 0, SLOW);
    return end($GLOBALS['kept'])[0];
}

function generate(): Generator
{
    yield 1;
    usleep(SLOW); // generator
    yield 2;
}

$cases = [
    'a call' => function () {
        usleep(SLOW); // sleep
        strlen(microtime());
    },
    'one whose result is used' => function () {
        $result = [
            fgets(quiet_socket()), // read
            microtime(),
        ];
    },
    'a method' => function () {
        (new ReflectionFunction('usleep'))->invoke(SLOW); // method
        strlen(microtime());
    },
    'one that warns' => function () {
        set_error_handler(function (int $level, string $message) {
            return true;
        });
        stream_socket_accept(stream_socket_server('tcp://127.0.0.1:0'), SLOW / 1e6); // accept
        restore_error_handler();
    },
    'one that throws' => function () {
        $download = function () {
            $url = 'http://' . stream_socket_get_name($server = stream_socket_server('tcp://127.0.0.1:0'), false);
            new SplFileObject($url, 'r', false, stream_context_create(['http' => ['timeout' => SLOW / 1e6]])); // open
        };
        try {
            $download();
        } catch (RuntimeException) {
            strlen(microtime());
        }
    },
    'a busy loop, while it runs' => spin_until_logged(...),
    'a generator' => fn () => iterator_to_array((fn () => yield from generate())()),
    'a destructor' => fn () => new class () {
        public function __destruct()
        {
            usleep(SLOW); // destructor
        }
    },
    'a fiber' => function () {
        $fiber = new Fiber(function () {
            Fiber::suspend();
            usleep(SLOW); // fiber
        });
        $fiber->start();
        $fiber->resume();
    },
    'a busy fiber' => fn () => (new Fiber(spin_until_logged(...)))->start(),
];
foreach ($cases as $label => $case) {
    show_places($label, in_turn($case));
}
?>
--EXPECT--
a call: ["sleep"]
one whose result is used: ["read"]
a method: ["method"]
one that warns: ["accept"]
one that throws: ["open"]
a busy loop, while it runs: ["spin"]
a generator: ["generator"]
a destructor: ["destructor"]
a fiber: ["fiber"]
a busy fiber: ["spin"]
