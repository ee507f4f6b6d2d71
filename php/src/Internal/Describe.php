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
     * A line for each place, with the number of its callbacks and what the first of them waits for.
     *
     * @param list<array{mixed, ?\Closure(): string}> $entries callbacks, each with what it waits for
     * @return list<string>
     */
    public static function places(array $entries): array
    {
        [$counts, $first, $lines] = [[], [], []];
        foreach ($entries as [$callback, $waitsFor]) {
            $place = self::callback($callback);
            $counts[$place] = ($counts[$place] ?? 0) + 1;
            $first[$place] ??= $waitsFor;
        }
        foreach ($counts as $place => $count) {
            $detail = $first[$place] === null ? '' : ($count > 1 ? ', first: ' : ': ') . $first[$place]();
            $lines[] = $place . ($count > 1 ? " ($count times)" : '') . $detail;
        }

        return $lines;
    }

    /** A stream's number, with its peer or its own address if it is a socket. Anything else gives its type. */
    public static function subject(mixed $subject): string
    {
        if (!\str_starts_with(\gettype($subject), 'resource')) {
            return \get_debug_type($subject);
        }
        // stream_get_meta_data() would call a user wrapper, and may change what feof() says.
        $name = \is_resource($subject) ? '' : 'closed';
        if ($name === '' && \function_exists('stream_socket_get_name')) {
            $name = @\stream_socket_get_name($subject, true) ?: @\stream_socket_get_name($subject, false);
        }

        return \sprintf($name ? 'stream #%d (%s)' : 'stream #%d', (int) $subject, $name);
    }
}
