<?php

declare(strict_types=1);

namespace Example\Supervisor;

use Closure;
use FileWatchHandle;
use Poll\React\PollLoop;
use PollException;
use React\EventLoop\TimerInterface;

/** Whichever directory tree is at a path. A burst of changes, as from switching branches, makes one call. */
final class Tree
{
    private const EXCLUDED = ['.git', 'node_modules', 'var', 'vendor'];
    private const SETTLE_SECONDS = 0.1;

    private ?FileWatchHandle $handle = null;
    private ?TimerInterface $settling = null;
    private string $lastError = '';

    public function __construct(
        private readonly PollLoop $loop,
        private readonly string $path,
        private readonly Closure $onChange,
    ) {
        $this->watch();
    }

    public function stop(): void
    {
        $this->unwatch();
        if ($this->settling !== null) {
            $this->loop->cancelTimer($this->settling);
        }
    }

    private function watch(): void
    {
        $this->handle = new FileWatchHandle($this->path, recursive: true, exclude: self::EXCLUDED);
        $this->loop->addHandle($this->handle, $this->takeChanges(...));
    }

    private function unwatch(): void
    {
        if ($this->handle !== null) {
            $this->loop->removeHandle($this->handle);
            $this->handle = null;
        }
    }

    private function takeChanges(FileWatchHandle $handle): void
    {
        foreach ($handle->getChanges() as ['name' => $name, 'change' => $change]) {
            // The path no longer names this tree, as when a release's link is swapped.
            if ($name === '' && $change !== FileWatchHandle::OVERFLOW) {
                $this->unwatch();
            }
            if ($this->settling === null) {
                fwrite(STDERR, '[supervisor] changed: ' . ($name === '' ? $this->path : $name) . "\n");
                $this->settling = $this->loop->addPeriodicTimer(self::SETTLE_SECONDS, $this->settle(...));
            }
        }
    }

    /** Ends a burst, unless there is no tree at the path yet. */
    private function settle(TimerInterface $timer): void
    {
        try {
            if ($this->handle === null) {
                $this->watch();
            }
        } catch (PollException $error) {
            if ($error->getMessage() !== $this->lastError) {
                fwrite(STDERR, "[supervisor] {$error->getMessage()}\n");
            }
            $this->lastError = $error->getMessage();
            return;
        }
        $this->loop->cancelTimer($timer);
        [$this->settling, $this->lastError] = [null, ''];
        ($this->onChange)();
    }
}
