<?php

namespace Poll\Tests\Tree;

use FileWatchHandle;
use PollContext;
use PollWatcher;

/** One seed: a tree on disk, and the picture of it that a handle's reports give. */
final class Trial
{
    private Disk $disk;
    private FileWatchHandle $handle;
    private PollContext $context;
    private ?PollWatcher $watcher = null;
    /** @var array<string, bool> By name, with a leading slash. */
    private array $picture;
    private int $reports = 0;

    public function __construct(string $base, private int $seed)
    {
        mt_srand($seed);
        $this->disk = new Disk($base);
        $this->context = context();
        $this->watch();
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
            $this->disrupt(mt_rand(0, $isRace ? 5 : 40));
        }
        $this->disk->dispose();
        return $this->reports;
    }

    private function watch(): void
    {
        $this->change(mt_rand(0, 200));
        $this->picture = $this->disk->survey();
        $this->watcher?->remove();
        $this->handle = new FileWatchHandle($this->disk->path, recursive: true, exclude: [Disk::EXCLUDED]);
        $this->watcher = $this->context->add($this->handle, POLL_EVENT_READ);
    }

    /** For a few lots the kernel's queue overflows, the root is replaced, or the one hides the other. */
    private function disrupt(int $lot): void
    {
        [$overflows, $ends] = [$lot < 2 && PHP_OS_FAMILY === 'Linux', $lot > 0 && $lot < 4];
        if (!$overflows && !$ends) {
            return;
        }
        $overflows && $this->disk->overflow();
        $this->change(mt_rand(0, 20));
        $ends && $this->disk->replaceRoot();
        $this->context->wait(0) or $this->fail('an overflow or the end has not made the handle ready');
        $changes = $this->handle->getChanges();
        $unasked = array_column(array_filter($changes, fn ($report) => $report['name'] === ''), 'change');
        $ended = array_diff($unasked, [FileWatchHandle::OVERFLOW]);
        in_array(FileWatchHandle::OVERFLOW, $unasked) === $overflows or $this->fail('the overflow is wrong');
        count($ended) === (int) $ends or $this->fail(count($ended) . ' ends were reported');
        if ($ends) {
            end($changes) === ['name' => '', 'change' => end($ended)] or $this->fail('a report follows the end');
            $this->expectWatches(0);
            $this->watch();
        } else {
            $this->picture = $this->disk->survey();
        }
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
        $this->expectWatches(count(array_filter($real)) + 1 + $this->disk->stepsToRoot());
    }

    private function expectWatches(int $count): void
    {
        if (PHP_OS_FAMILY === 'Linux') {
            ($watches = inotify_watches()) === $count or $this->fail("$watches watches instead of $count");
        }
    }

    private function fail(string $what): never
    {
        fwrite(STDERR, "tree: seed $this->seed: $what\n");
        exit(1);
    }
}
