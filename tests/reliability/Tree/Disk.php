<?php

namespace Poll\Tests\Tree;

/** A real tree, with a place beside it to move things to and from. */
final class Disk
{
    public const EXCLUDED = 'vendor';
    private const NAMES = ['a', 'b', '7', 'two words', 'café', "latin-\xe9", self::EXCLUDED];

    public string $root;

    public function __construct(private string $base)
    {
        mkdir($this->root = "$base/root", recursive: true);
        mkdir("$base/outside");
    }

    /** Many changes do not apply, such as a move of a directory into itself. */
    public function changeAtRandom(): void
    {
        $lot = mt_rand(0, 99);
        @match (true) {
            $lot < 25 => mkdir($this->place()),
            $lot < 33 => mkdir($this->place() . '/' . self::name() . '/' . self::name(), recursive: true),
            $lot < 48 => fopen($this->place(), 'x'),
            $lot < 51 => symlink(['.', '..', $this->root][mt_rand(0, 2)], $this->place()),
            $lot < 88 => rename($this->place(), $this->place()),
            $lot < 92 => $this->moveIntoNewDirectory($this->place(), $this->place()),
            default => self::delete($this->place()),
        };
    }

    /** @return array<string, bool> For each name below the root, whether it is a directory that is entered. */
    public function survey(string $below = '/'): array
    {
        $found = [];
        foreach (self::entries($this->root . $below) as $name) {
            $found[$below . $name] = $name !== self::EXCLUDED && self::isDirectory($this->root . $below . $name);
            $found += $found[$below . $name] ? $this->survey("$below$name/") : [];
        }
        return $found;
    }

    public function dispose(): void
    {
        self::delete($this->base);
    }

    /** No event tells of the arrival, since the new directory is not watched yet. */
    private function moveIntoNewDirectory(string $moved, string $new): void
    {
        mkdir($new) && rename($moved, "$new/" . self::name());
    }

    /** A name, which may be taken, in a directory that exists. */
    private function place(): string
    {
        $path = mt_rand(0, 5) ? $this->root : "$this->base/outside";
        do {
            $path .= '/' . self::name();
        } while (self::isDirectory($path) && mt_rand(0, 4));
        return $path;
    }

    private static function name(): string
    {
        return self::NAMES[mt_rand(0, count(self::NAMES) - 1)];
    }

    private static function isDirectory(string $path): bool
    {
        clearstatcache(true);
        return @filetype($path) === 'dir';
    }

    private static function entries(string $directory): array
    {
        return array_diff(scandir($directory), ['.', '..']);
    }

    private static function delete(string $path): void
    {
        if (self::isDirectory($path)) {
            array_map(fn ($name) => self::delete("$path/$name"), self::entries($path));
            rmdir($path);
        } else {
            unlink($path);
        }
    }
}
