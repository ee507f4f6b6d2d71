<?php

namespace Poll\Tests\Model;

use FileWatchHandle;

/** A handle on a directory, on one file in it or on its tree. Several may watch one directory, each for its own. */
final class Directory extends Source
{
    private const MASKS = [
        FileWatchHandle::CREATED,
        FileWatchHandle::DELETED,
        FileWatchHandle::CREATED | FileWatchHandle::DELETED,
    ];
    private const NAMES = ['one', 'two', 'below/one'];

    /** @var array<string, array<int, self>> This process's own directories, and the handles on each. */
    private static array $watching = [];
    private string $path;
    private int $mask;
    /** @var list<string> Those of `NAMES` that it hears of. */
    private array $names;
    private array $changes = [];
    /** A tree that a child could not read again. Some file systems show that it has missed nothing. */
    private bool $mayOverflow = false;

    public function __construct()
    {
        $this->path = World::pick([null, ...array_keys(self::$watching)]) ?? self::make();
        $this->mask = World::pick(self::MASKS);
        [$this->names, $this->handle] = match (mt_rand(0, 4)) {
            0 => [['one'], new FileWatchHandle("$this->path/one", $this->mask)],
            1 => [self::NAMES, new FileWatchHandle($this->path, $this->mask, true)],
            2 => [['one', 'two'], new FileWatchHandle($this->path, $this->mask, true, ['below'])],
            default => [['one', 'two'], new FileWatchHandle($this->path, $this->mask)],
        };
        isset(self::$watching[$this->path]) && World::saw('handles on a directory that had one');
        self::$watching[$this->path][spl_object_id($this)] = $this;
    }

    public function readiness(Watch $watch, array $period): array
    {
        return $this->mayOverflow ? [0, POLL_EVENT_READ] : self::readableIf($this->changes !== []);
    }

    public function poke(): void
    {
        if (World::oneIn(2)) {
            $isExcused = fn ($report) => $this->mayOverflow && $report['change'] === FileWatchHandle::OVERFLOW;
            $changes = array_filter($this->handle->getChanges(), fn ($report) => !$isExcused($report));
            World::check($changes === $this->changes, 'the wrong changes were listed');
            [$this->changes, $this->mayOverflow] = [[], false];
        } elseif (!$this->isInherited) {
            $name = World::pick(self::NAMES);
            touch("$this->path/$name");
            unlink("$this->path/$name");
            foreach (self::$watching[$this->path] as $directory) {
                $directory->expect($name, FileWatchHandle::CREATED);
                $directory->expect($name, FileWatchHandle::DELETED);
            }
        }
    }

    public function inherit(Plight $plight): void
    {
        parent::inherit($plight);
        $this->mayOverflow = $plight === Plight::AtLimit && $this->handle->__debugInfo()['recursive'];
        $this->changes = self::$watching = [];
    }

    public function dispose(): void
    {
        parent::dispose();
        unset(self::$watching[$this->path][spl_object_id($this)]);
        if (!$this->isInherited && self::$watching[$this->path] === []) {
            unset(self::$watching[$this->path]);
            rmdir("$this->path/below");
            rmdir($this->path);
        }
    }

    private static function make(): string
    {
        $path = sys_get_temp_dir() . '/poll-model-' . bin2hex(random_bytes(8));
        mkdir("$path/below", recursive: true);
        return $path;
    }

    /** A repeat of the last change is merged with it. */
    private function expect(string $name, int $change): void
    {
        $report = ['name' => $name, 'change' => $change];
        if ($this->mask & $change && in_array($name, $this->names, true) && end($this->changes) !== $report) {
            $this->changes[] = $report;
        }
    }
}
