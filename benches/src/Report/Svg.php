<?php

declare(strict_types=1);

namespace Poll\Bench\Report;

use Poll\Bench\Quit;

/** What the charts have in common. */
final class Svg
{
    public const WIDTH = 740;

    /** @param iterable<string> $elements */
    public static function document(int $height, iterable $elements): string
    {
        return implode("\n", [
            sprintf(
                '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13">',
                self::WIDTH,
                $height,
            ),
            self::rectangle(0, 0, self::WIDTH, $height, '#fff'),
            ...$elements,
            "</svg>\n",
        ]);
    }

    public static function save(string $file, string $document): void
    {
        file_put_contents($file, $document) || Quit::fail("cannot write $file");
    }

    public static function rectangle(float $x, float $y, float $width, float $height, string $colour): string
    {
        return sprintf('<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>', ...func_get_args());
    }

    public static function text(float $x, float $y, string $anchor, string $text, string $attributes = ''): string
    {
        return sprintf('<text x="%.1f" y="%.1f" text-anchor="%s"%s>%s</text>', $x, $y, $anchor, $attributes, $text);
    }
}
