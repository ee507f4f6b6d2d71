<?php

namespace Poll\Tests\Tree;

/** A real tree, with a place beside it to move things to and from. */
final class Disk
{
    public const EXCLUDED = 'vendor';
    private const NAMES = ['a', 'b', '7', 'two words', 'café', "latin-\xe9", self::EXCLUDED];

    /** Where the root really is. */
    public string $root;
    /** The way to the root through two symbolic links. */
    public readonly string $path;
    private int $releases = 0;

    public function __construct(private string $base)
    {
        mkdir("$base/outside", recursive: true);
        symlink('current', "$base/site");
        $this->path = "$base/site/root";
        $this->release();
    }

    /** Makes the path name another directory, in one of the ways that a deployment has. */
    public function replaceRoot(): void
    {
        [$parent, $aside] = [dirname($this->root), "$this->base/old-" . ++$this->releases];
        // A directory that is in use outlives its deletion.
        $user = opendir($this->root);
        match (mt_rand(0, 3)) {
            0 => $this->release(),
            1 => rename($this->root, $aside),
            2 => rename($parent, $aside),
            3 => self::delete($this->root),
        };
        self::isDirectory($this->root) || mkdir($this->root, recursive: true);
        closedir($user);
    }

    /** Replaces a link on the way with one that leads to the same place. */
    public function renewLink(): void
    {
        relink(['current', "$this->base/current", 'outside/../current'][mt_rand(0, 2)], "$this->base/site");
    }

    /** How many directories and links lie on the path to the root, from the scratch directory on. */
    public function stepsToRoot(): int
    {
        return 6 + (int) str_starts_with(readlink("$this->base/site"), 'outside');
    }

    /** Fills the kernel's queue, and leaves the tree as it was. */
    public function overflow(): void
    {
        mkdir($noise = "$this->root/noise");
        touch("$noise-too");
        for ($count = file_get_contents('/proc/sys/fs/inotify/max_queued_events'); $count > 0; $count--) {
            touch($count % 2 ? $noise : "$noise-too");
        }
        rmdir($noise);
        unlink("$noise-too");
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
            $lot < 53 => link($this->place(), $this->place()),
            $lot < 54 => $this->renewLink(),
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

    private function release(): void
    {
        mkdir($this->root = "$this->base/releases/" . ++$this->releases . '/root', recursive: true);
        relink("releases/$this->releases", "$this->base/current");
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
