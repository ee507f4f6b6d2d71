<?php

// usage: random-calls.php stream_select|socket_select low|high|mixed CALLS
// Makes seeded random calls, and prints a line with all that a program can see of each. Needs no extension of ours.

// phpcs:disable PSR1.Classes.ClassDeclaration

const HIGH = 1100;

final class Wrapper
{
    public static int $casts = 0;
    /** What the next one that is opened does when it is cast. */
    public static Closure $next;
    public $context;
    private Closure $cast;

    // phpcs:disable PSR1.Methods.CamelCapsMethodName
    public function stream_open(): bool
    {
        $this->cast = self::$next;
        return true;
    }

    public function stream_cast(int $form)
    {
        self::$casts += $form;
        return ($this->cast)();
    }

    public function stream_read(): string
    {
        return "one\ntwo\n";
    }

    public function stream_eof(): bool
    {
        return false;
    }
}

final class Trial
{
    public array $arrays = [];
    private array $entries = [];
    private array $kept = [];

    /** @param Closure(): void $place Decides whether the next descriptors are low or high. */
    public function __construct(private string $function, private Closure $place)
    {
    }

    public function run(): array
    {
        for ($count = mt_rand(1, 5); $count > 0; $count--) {
            ($this->place)();
            $this->entries[] = $this->function === 'stream_select' ? $this->stream() : $this->socket();
        }
        $this->arrays = [$this->array(), $this->array(), $this->array()];
        // PHP changes an array in place only if nothing else holds it.
        $this->kept[] = mt_rand(0, 1) ? [...$this->arrays] : null;
        $rest = $this->lastArguments();
        $seen = [];
        $handlerThrows = mt_rand(0, 7) === 0;
        set_error_handler(function (int $level, string $message) use (&$seen, $handlerThrows) {
            $seen[] = [$level, preg_replace('/max_fd=\d+/', 'max_fd', $message), Wrapper::$casts];
            $handlerThrows && throw new ErrorException($message);
        });
        Wrapper::$casts = 0;
        try {
            $seen[] = ($this->function)($this->arrays[0], $this->arrays[1], $this->arrays[2], ...$rest);
        } catch (Throwable $thrown) {
            for (; $thrown; $thrown = $thrown->getPrevious()) {
                $seen[] = [$thrown::class, preg_replace('/max_fd=\d+/', 'max_fd', $thrown->getMessage())];
            }
        }
        restore_error_handler();
        $seen = [...$seen, Wrapper::$casts, ...array_map($this->describe(...), $this->arrays), ...$this->lastErrors()];
        // The cycle collector does not look inside a wrapper.
        $this->arrays = $this->entries = $this->kept = [];
        return $seen;
    }

    private function stream()
    {
        return match (mt_rand(0, 24)) {
            0 => fopen('php://memory', 'r+'),
            1 => fopen('php://temp', 'r+'),
            2 => fopen(__FILE__, 'r'),
            3 => pick(null, 7, 'text', [], new stdClass(), stream_context_create()),
            4 => $this->with($this->connection(), fclose(...)),
            5 => $this->with($this->connection(), fn ($it) => stream_filter_append($it, 'string.rot13')),
            6 => $this->with(fopen(__FILE__, 'r'), fgets(...)),
            7 => $this->pipeWithoutWriter(),
            8, 9, 10 => $this->wrapper(),
            11 => $this->with($this->connection(), fgets(...)),
            default => $this->connection(),
        };
    }

    private function socket()
    {
        $stream = $this->connection();
        return match (mt_rand(0, 19)) {
            0 => pick(null, true, $stream, new stdClass()),
            1 => $this->with(socket_import_stream($stream), socket_close(...)),
            default => socket_import_stream($stream),
        };
    }

    /** One end of a connection that is idle, readable, full, ended, reset or has urgent data. */
    private function connection()
    {
        $state = mt_rand(0, 7);
        if ($state < 6) {
            [$near, $far] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
        } else {
            $listener = stream_socket_server('tcp://127.0.0.1:0');
            $far = stream_socket_client('tcp://' . stream_socket_get_name($listener, false));
            $near = stream_socket_accept($listener);
        }
        $this->kept[] = $far;
        stream_set_blocking($near, false);
        match ($state) {
            0, 1 => null,
            2 => fwrite($far, "one\ntwo\n"),
            3 => fwrite($near, str_repeat('x', 1 << 20)),
            4 => fclose($far),
            5 => fwrite($near, 'unread') && fclose($far),
            6 => stream_socket_sendto($far, '!', STREAM_OOB),
            7 => fwrite($far, "one\ntwo\n"),
        };
        // TCP may deliver after the write has returned.
        while ($state >= 6 && !@stream_socket_recvfrom($near, 1, STREAM_PEEK | ($state === 6 ? STREAM_OOB : 0))) {
            usleep(100);
        }
        return $near;
    }

    /** poll(2) would wake for it in any set. */
    private function pipeWithoutWriter()
    {
        $this->kept[] = proc_open(['true'], [1 => ['pipe', 'w']], $pipes);
        stream_get_contents($pipes[1]);
        return $pipes[1];
    }

    private function wrapper()
    {
        $inner = mt_rand(0, 4) ? $this->connection() : $this->stream();
        [$other, $array, $trick] = [$this->connection(), mt_rand(0, 2), mt_rand(0, 15)];
        $casts = 0;
        $this->kept[] = $inner;
        Wrapper::$next = function () use ($inner, $other, $array, $trick, &$casts) {
            $casts++;
            $victim = $this->entries[$array] ?? null;
            $isPlain = is_resource($victim) && get_resource_type($victim) === 'stream'
                && stream_get_meta_data($victim)['stream_type'] === 'generic_socket';
            $keys = array_keys($this->arrays[$array] ?? []);
            switch ($trick) {
                case 0:
                    return false;
                case 1:
                    throw new DomainException('from the cast');
                case 2:
                    return $casts > 1 ? $other : $inner;
                case 3:
                    // In the first scan it would leave a closed number, which fails only if the kernel has room for it.
                    $casts > 3 && $isPlain && fclose($victim);
                    break;
                case 4:
                    if ($keys) {
                        unset($this->arrays[$array][end($keys)]);
                    }
                    break;
                case 5:
                    $keys && $this->arrays[$array][end($keys)] = $other;
                    break;
                case 6:
                    $nested = [$other];
                    stream_select($nested, $none, $none, 0);
            }
            return $inner;
        };
        $wrapper = fopen('wrapper://', 'r');
        return mt_rand(0, 9) ? $wrapper : $this->with($wrapper, fgets(...));
    }

    private function with($value, callable $change)
    {
        $change($value);
        return $value;
    }

    private function array(): mixed
    {
        if (mt_rand(0, 3) === 0) {
            return mt_rand(0, 40) ? null : 'no array';
        }
        $array = [];
        for ($count = mt_rand(0, 4); $count > 0; $count--) {
            $key = pick(count($array), count($array), mt_rand(-3, 9), 'key' . mt_rand(0, 3));
            $index = mt_rand(0, count($this->entries) - 1);
            unset($array[$key]);
            mt_rand(0, 5) ? $array[$key] = $this->entries[$index] : $array[$key] = &$this->entries[$index];
        }
        return $array;
    }

    private function lastArguments(): array
    {
        $arguments = mt_rand(0, 3) ? [0, mt_rand(0, 50)] : pick(
            [0],
            [0, null],
            ['0', '10'],
            [0.5, 1.5],
            [-1, 0],
            [0, -1],
            [-1, -1],
            [-1, 1_000_010],
            [PHP_INT_MAX, 1_000_000],
            ['soon'],
            [],
            [0, 0, null],
            [0, 0, null, null],
            ['microseconds' => 5, 'seconds' => 0],
            $this->function === 'stream_select' ? [null, 5] : [0],
        );
        if (PHP_VERSION_ID >= 80600 && array_keys($arguments) === [0, 1] && mt_rand(0, 1)) {
            $options = ['error_mode' => pick(...StreamErrorMode::cases())];
            $options['error_handler'] = fn (array $errors) => print count($errors) . ' errors ';
            $context = stream_context_create(['stream' => $options]);
            $arguments[] = pick($context, $context, $context, STDIN, 'no context');
        }
        return $arguments;
    }

    /** The keys, which entry each has and whether by reference, and the key that comes next. */
    private function describe(mixed $array): mixed
    {
        if (!is_array($array)) {
            return $array;
        }
        $seen = [];
        foreach (array_keys($array) as $key) {
            $isReference = ReflectionReference::fromArrayElement($array, $key) !== null;
            $seen[] = [$key, array_search($array[$key], $this->entries, true), $isReference];
        }
        $array[] = null;
        return [$seen, array_key_last($array)];
    }

    private function lastErrors(): array
    {
        $errors = function_exists('stream_last_errors') ? array_column(stream_last_errors(), 'message') : [];
        if ($this->function === 'socket_select') {
            $errors[] = socket_last_error();
            socket_clear_error();
        }
        return $errors;
    }
}

function pick(...$choices)
{
    return $choices[mt_rand(0, count($choices) - 1)];
}

// phpcs:disable PSR1.Files.SideEffects
[, $function, $where, $calls] = $argv;
stream_wrapper_register('wrapper', Wrapper::class);
$open = fn (int $count) => array_map(fn () => fopen('/dev/null', 'r'), range(1, $count));
$crowd = $where === 'low' ? [] : $open(HIGH);
for ($seed = 1; $seed <= $calls; $seed++) {
    mt_srand($seed);
    $place = function () use ($where, &$crowd) {
        // Leaves some low numbers free for this entry.
        mt_rand(0, 1) && $where === 'mixed' && array_splice($crowd, 0, 2);
    };
    echo "$seed ", json_encode((new Trial($function, $place))->run()), "\n";
    Wrapper::$next = fn () => false;
    while ($where === 'mixed' && count($crowd) < HIGH) {
        array_unshift($crowd, ...$open(1));
    }
}
