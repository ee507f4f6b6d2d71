<?php

namespace Poll\Tests\Model;

/** Something to watch, and the model of its readiness. */
abstract class Source
{
    public bool $isClosed = false;
    public bool $isDisposed = false;
    /** Shared with a parent process, whose model must stay true: the child leaves its content alone. */
    public bool $isInherited = false;
    /** @var array<int, Watch> */
    public array $watches = [];
    protected object $handle;

    /** @return list<self> */
    public static function open(): array
    {
        $lot = mt_rand(0, 199);
        return match (true) {
            $lot < 120 => Connection::pair(),
            $lot < 130 && extension_loaded('ffi') => [new Counter()],
            $lot < 138 => [new RegularFile()],
            $lot < 165 => [new Timer()],
            $lot < 177 => [new Notification()],
            $lot < 189 && Signal::isTestable() => [new Signal()],
            $lot < 194 => [new Directory()],
            $lot < 197 && extension_loaded('curl') => [new Transfers()],
            $lot > 196 => [new EndedProcess()],
            default => [],
        };
    }

    /** The events that a wait during `$period` must find, and those that it may. */
    abstract public function readiness(Watch $watch, array $period): array;

    public function __toString(): string
    {
        return $this->kind();
    }

    public function kind(): string
    {
        return $this->handle::class;
    }

    public function handle(): object
    {
        return $this->handle;
    }

    public function interests(): array
    {
        return [POLL_EVENT_READ];
    }

    public function suits(Loop $loop): bool
    {
        return true;
    }

    public function isRefusedBy(Loop $loop): bool
    {
        return false;
    }

    /** Whether a loop's context takes it a second time. */
    public function isShareable(): bool
    {
        return false;
    }

    public function modelsEdges(): bool
    {
        return false;
    }

    public function reportsOnce(): bool
    {
        return false;
    }

    /** Nanoseconds from an add or a modify until it is due. */
    public function delay(): int
    {
        return 0;
    }

    /** Changes its readiness at random. */
    public function poke(): void
    {
    }

    public function reported(Watch $watch, array $period): void
    {
    }

    public function compareWithSelect(): void
    {
    }

    public function inherit(Plight $plight): void
    {
        $this->isInherited = true;
    }

    /** Ends its watchers: by closing where it can, and otherwise by removing them. */
    public function dispose(): void
    {
        while ($watch = array_pop($this->watches)) {
            $watch->isActive() && $watch->remove();
        }
    }

    protected function closed(): void
    {
        $this->isClosed = true;
        array_map(fn ($watch) => $watch->sourceClosed(), $this->watches);
    }

    protected static function readableIf(bool $isReadable): array
    {
        return $isReadable ? [POLL_EVENT_READ, POLL_EVENT_READ] : [0, 0];
    }
}
