<?php

// phpcs:disable PSR1.Methods.CamelCapsMethodName

namespace Poll\Tests\Support;

/** A user stream wrapper around a stream that may be replaced, as in a client that reconnects. */
final class Wrapper
{
    public $context;
    public $inner;

    /** The outer stream, and its wrapper. */
    public static function around($inner)
    {
        in_array('around', stream_get_wrappers(), true) || stream_wrapper_register('around', self::class);
        $wrapper = stream_get_meta_data($stream = fopen('around://', 'r'))['wrapper_data'];
        $wrapper->inner = $inner;

        return [$stream, $wrapper];
    }

    public function stream_open()
    {
        return true;
    }

    public function stream_cast()
    {
        return $this->inner;
    }

    public function stream_eof()
    {
        return false;
    }
}
