<?php

// Ways to run PHP code inside one of the extension's calls.

/** An object that runs the call when it is destroyed. */
function on_destruct(Closure $call): object
{
    return new class ($call) {
        public function __construct(private Closure $call)
        {
        }

        public function __destruct()
        {
            ($this->call)();
        }
    };
}

/** A handle whose getFileDescriptor() returns what the call does. */
function user_handle(Closure $descriptor): PollHandle
{
    return new class ($descriptor) extends PollHandle {
        public function __construct(private Closure $descriptor)
        {
        }

        protected function getFileDescriptor(): int
        {
            return ($this->descriptor)();
        }
    };
}

/** A handle that passes on the descriptor of another. */
function passing_on(PollHandle $inner): PollHandle
{
    return new class ($inner) extends PollHandle {
        public function __construct(private PollHandle $inner)
        {
        }

        public function getFileDescriptor(): int
        {
            return $this->inner->getFileDescriptor();
        }
    };
}

/** The number of an open stream's descriptor. */
function descriptor_of($stream): int
{
    // All TCP sockets on macOS have device 0 and inode 0.
    $identity = fn ($stream) => match (($stat = fstat($stream))['ino'] ?? null) {
        null => null,
        0 => [stream_socket_get_name($stream, false), stream_socket_get_name($stream, true)],
        default => [$stat['dev'], $stat['ino']],
    };
    for ($number = 0; $number < 256; $number++) {
        $duplicate = @fopen("php://fd/$number", 'r');
        if ($duplicate && $identity($duplicate) === $identity($stream)) {
            return $number;
        }
        unset($duplicate);
    }
    throw new LogicException('the stream has no descriptor');
}

/** A stream of a user wrapper that reads and writes $inner. Its stream_cast() gives $inner, or what $cast does. */
function wrap($inner, ?Closure $cast = null)
{
    // phpcs:disable PSR1.Methods.CamelCapsMethodName
    $wrapper = new class () {
        public $context;
        private $inner;
        private ?Closure $cast;

        public function stream_open(): bool
        {
            [$this->inner, $this->cast] = stream_context_get_options($this->context)['wrap']['parts'];
            return true;
        }

        public function stream_cast(int $as)
        {
            return $this->cast ? ($this->cast)() : $this->inner;
        }

        public function stream_read(int $count): string|false
        {
            return fread($this->inner, $count);
        }

        public function stream_write(string $bytes): int
        {
            return fwrite($this->inner, $bytes);
        }

        public function stream_eof(): bool
        {
            return feof($this->inner);
        }
    };
    in_array('wrap', stream_get_wrappers()) or stream_wrapper_register('wrap', $wrapper::class);
    return fopen('wrap://', 'r+', false, stream_context_create(['wrap' => ['parts' => [$inner, $cast]]]));
}
