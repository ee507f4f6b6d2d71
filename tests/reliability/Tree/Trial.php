<?php

namespace Poll\Tests\Tree;

use FileWatchHandle;
use PollContext;

/** One seed: a tree on disk, and the picture of it that a handle's reports give. */
final class Trial
{
    private Disk $disk;
    private FileWatchHandle $handle;
    private PollContext $context;
    /** @var array<string, bool> By name, with a leading slash. */
    private array $picture;
    private int $reports = 0;

    public function __construct(string $base, private int $seed)
    {
        mt_srand($seed);
        $this->disk = new Disk($base);
        $this->change(mt_rand(0, 200));
        $this->picture = $this->disk->survey();
        $this->handle = new FileWatchHandle($this->disk->root, recursive: true, exclude: [Disk::EXCLUDED]);
        $this->context = context();
        $this->context->add($this->handle, POLL_EVENT_READ);
    }

    /** Returns the number of reports. */
    public function run(int $operations): int
    {
        for (; $operations > 0; $operations -= $count) {
            $isRace = $this->seed % 2 === 0 && function_exists('pcntl_fork');
            $count = min($operations, $isRace ? 250 : mt_rand(1, mt_rand(1, 60)));
            $isRace ? $this->race($count) : $this->change($count);
            while ($this->context->wait(0)) {
                $this->takeReports(isStrict: !$isRace);
            }
            $this->compare();
        }
        $this->disk->dispose();
        return $this->reports;
    }

    private function change(int $count): void
    {
        while ($count-- > 0) {
            $this->disk->changeAtRandom();
        }
    }

    /** Another process changes the tree while the handle follows it. */
    private function race(int $count): void
    {
        mt_rand();
        $child = pcntl_fork();
        if ($child === 0) {
            $this->change($count);
            exit(0);
        }
        while (pcntl_waitpid($child, $status, WNOHANG) === 0) {
            $this->context->wait(1) && $this->takeReports(isStrict: false);
        }
        $status === 0 or $this->fail("the forked child ended with status $status");
    }

    /** In a race a listing may be ahead of the events, or behind them. Otherwise each report must fit the picture. */
    private function takeReports(bool $isStrict): void
    {
        foreach ($this->handle->getChanges() as ['name' => $name, 'change' => $change]) {
            ++$this->reports;
            $name !== '' or $this->fail("change $change of the whole tree");
            $name = "/$name";
            $fits = match ($change) {
                // With kqueue, a file that is replaced is created again.
                FileWatchHandle::CREATED => !isset($this->picture[$name]) || PHP_OS_FAMILY !== 'Linux',
                FileWatchHandle::MOVED_IN => true,
                default => isset($this->picture[$name]),
            };
            $hasParent = dirname($name) === '/' || isset($this->picture[dirname($name)]);
            !$isStrict || $fits && $hasParent or $this->fail("change $change of $name does not fit");
            if ($change & (FileWatchHandle::MODIFIED | FileWatchHandle::CLOSE_WRITE)) {
                continue;
            }
            $isElsewhere = fn ($other) => !str_starts_with("$other/", "$name/");
            $this->picture = array_filter($this->picture, $isElsewhere, ARRAY_FILTER_USE_KEY);
            if ($change & (FileWatchHandle::CREATED | FileWatchHandle::MOVED_IN)) {
                $this->picture[$name] = true;
            }
        }
    }

    private function compare(): void
    {
        $real = $this->disk->survey();
        $wrong = array_keys(array_diff_key($real, $this->picture) + array_diff_key($this->picture, $real));
        $wrong === [] or $this->fail('the reports are wrong about ' . implode(', ', $wrong));
        if (PHP_OS_FAMILY === 'Linux') {
            [$watches, $directories] = [inotify_watches(), count(array_filter($real)) + 1];
            $watches === $directories or $this->fail("$watches watches for $directories directories");
        }
    }

    private function fail(string $what): never
    {
        fwrite(STDERR, "tree: seed $this->seed: $what\n");
        exit(1);
    }
}
