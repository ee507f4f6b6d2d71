<?php

declare(strict_types=1);

namespace Poll\Internal;

/**
 * Short texts for the dump of a loop. None of them calls or changes what it describes.
 *
 * @internal
 */
final class Describe
{
    /** Where a callback is written, as "file:line". One of PHP's own functions gives its name. */
    public static function callback(mixed $callback): string
    {
        try {
            $function = match (true) {
                \is_array($callback) => new \ReflectionMethod($callback[0] ?? '', $callback[1] ?? ''),
                \is_string($callback) && \str_contains($callback, '::')
                    => new \ReflectionMethod(...\explode('::', $callback, 2)),
                \is_object($callback) && !$callback instanceof \Closure => new \ReflectionMethod($callback, '__invoke'),
                default => new \ReflectionFunction($callback),
            };
        } catch (\ReflectionException | \TypeError) {
            // A method that __call() provides, or no callable at all.
            $name = '';
            \is_callable($callback, true, $name);

            return $name;
        }

        return $function->isInternal()
            ? $function->getName()
            : \sprintf('%s:%d', (string) $function->getFileName(), (int) $function->getStartLine());
    }

    /**
     * A stream's number, with its peer or its own address if it is a socket.
     *
     * @param resource|closed-resource $stream
     */
    public static function stream(mixed $stream): string
    {
        // stream_get_meta_data() would call a user wrapper, and may change what feof() says.
        $name = \is_resource($stream)
            ? @\stream_socket_get_name($stream, true) ?: @\stream_socket_get_name($stream, false)
            : 'closed';

        return \sprintf($name ? 'stream #%d (%s)' : 'stream #%d', (int) $stream, $name);
    }
}
