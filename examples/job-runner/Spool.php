<?php

declare(strict_types=1);

namespace Example\JobRunner;

use FileWatchHandle;
use PollContext;
use TimerHandle;

/**
 * A queue of control files. A submission moves at once into queued/, so that its name is free for the next one,
 * and from there into done/, failed/ or rejected/. What a crash leaves in queued/ is run at the next start.
 */
final class Spool
{
    /** A file that a scan finds may be half written. It is taken once it has not changed for this long. */
    private const SETTLE_MILLISECONDS = 1000;

    /** @var resource held for as long as the runner lives */
    private $lock;

    /** @var \SplQueue<string> */
    private \SplQueue $queue;

    /** @var array<string, string> the fingerprints of the files that are settling, by name */
    private array $settling = [];

    private ?\PollWatcher $settleTimer = null;

    public function __construct(
        private readonly PollContext $poll,
        private readonly string $directory,
        private readonly \Closure $log,
    ) {
        // The watch comes before the scan, or a file could slip in between them.
        $watch = new FileWatchHandle($directory, FileWatchHandle::CLOSE_WRITE | FileWatchHandle::MOVED_IN);
        $poll->add($watch, POLL_EVENT_READ, function () use ($watch): void {
            $changes = $watch->getChanges();
            // The end comes last, and what came before it names files that the path no longer leads to.
            $last = end($changes);
            if ($last && $last['name'] === '' && $last['change'] !== FileWatchHandle::OVERFLOW) {
                throw new \RuntimeException("$this->directory was moved or deleted, or another has taken its place");
            }
            foreach ($changes as ['name' => $name, 'change' => $change]) {
                $change === FileWatchHandle::OVERFLOW ? $this->scan() : $this->enqueue($name);
            }
        });

        foreach (['queued', 'done', 'failed', 'rejected'] as $folder) {
            if (!is_dir("$directory/$folder") && !@mkdir("$directory/$folder")) {
                throw new \RuntimeException("Cannot create $directory/$folder");
            }
        }
        $this->lock = @fopen("$directory/.lock", 'ce') ?: throw new \RuntimeException(error_get_last()['message']);
        if (!flock($this->lock, LOCK_EX | LOCK_NB)) {
            throw new \RuntimeException("Another runner is using $directory");
        }
        $this->queue = new \SplQueue();
        foreach (array_filter(scandir("$directory/queued"), self::isControlFile(...)) as $name) {
            $this->queue->enqueue("$directory/queued/$name");
        }
        $this->scan();
    }

    /** Returns the path of the oldest submission. */
    public function take(): ?string
    {
        return $this->queue->isEmpty() ? null : $this->queue->dequeue();
    }

    /** @param 'done'|'failed'|'rejected' $folder */
    public function file(string $path, string $folder): void
    {
        $this->move($path, "$this->directory/$folder/" . basename($path));
    }

    private static function isControlFile(string $name): bool
    {
        return (bool) preg_match('/^[^.].*\.csv$/isD', $name);
    }

    private function scan(): void
    {
        ($this->log)("Scanning $this->directory");
        $this->settle(array_filter(scandir($this->directory), self::isControlFile(...)));
    }

    /** @param array<string> $names */
    private function settle(array $names): void
    {
        $this->settleTimer?->remove();
        $this->settling = [];
        foreach ($names as $name) {
            $this->settling[$name] = $this->fingerprint($name);
        }
        $this->settleTimer = !$names ? null : $this->poll->add(
            new TimerHandle(self::SETTLE_MILLISECONDS),
            POLL_EVENT_READ,
            function (): void {
                foreach ($this->settling as $name => $fingerprint) {
                    if ($this->fingerprint($name) === $fingerprint) {
                        $this->enqueue($name);
                    }
                }
                $this->settle(array_keys($this->settling));
            },
        );
    }

    private function fingerprint(string $name): string
    {
        clearstatcache();
        $status = @lstat("$this->directory/$name");

        return $status ? "{$status['ino']} {$status['size']} {$status['mtime']}" : '';
    }

    private function enqueue(string $name): void
    {
        unset($this->settling[$name]);
        if (!self::isControlFile($name) || $this->fingerprint($name) === '') {
            return;
        }
        // The time makes the name unique and keeps the order. A name has room for 255 bytes.
        $time = (new \DateTime('UTC'))->format('Ymd-His.u');
        $path = "$this->directory/queued/$time-" . substr($name, -230);
        if ($this->move("$this->directory/$name", $path)) {
            $this->queue->enqueue($path);
        }
    }

    private function move(string $from, string $to): bool
    {
        $moved = @rename($from, $to);
        if (!$moved) {
            ($this->log)(error_get_last()['message']);
        }

        return $moved;
    }
}
