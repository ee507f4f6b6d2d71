<?php

namespace Poll\Tests\Model;

use FFI;

/** An eventfd that is known by its number. Another, with the same inode, takes that number when it closes. */
final class Counter extends Source
{
    private const NONBLOCK = 04000;

    private static FFI $libc;
    private int $number;
    private bool $isSet = false;

    public function __construct()
    {
        self::$libc ??= FFI::cdef('int eventfd(unsigned, int); int close(int); int eventfd_write(int, uint64_t);
            int eventfd_read(int, uint64_t *);');
        $this->number = self::$libc->eventfd(0, self::NONBLOCK);
        $this->handle = new UserHandle($this->number);
    }

    public function kind(): string
    {
        return 'eventfd';
    }

    public function suits(Loop $loop): bool
    {
        return $loop->hasRfcNames;
    }

    public function isShareable(): bool
    {
        return true;
    }

    public function readiness(Watch $watch, array $period): array
    {
        return self::readableIf($this->isSet);
    }

    public function poke(): void
    {
        if (!$this->isInherited) {
            $this->isSet = World::oneIn(2);
            $this->isSet
                ? self::$libc->eventfd_write($this->number, 1)
                : self::$libc->eventfd_read($this->number, self::$libc->new('uint64_t[1]'));
        }
    }

    public function dispose(): void
    {
        // Nothing tells a watcher that has fired of the close.
        $active = $this->watches = array_filter($this->watches, fn ($watch) => $watch->isActive());
        self::$libc->close($this->number);
        $this->handle->descriptor = -1;
        $heir = self::$libc->eventfd(1, 0);
        $this->closed();
        array_map(fn ($watch) => $watch->compareGetters(), $active);
        // The parent keeps the file open.
        $this->isInherited && array_map(fn ($watch) => $watch->loop->hasGhost = true, $active);
        $active && $heir === $this->number && World::saw('numbers taken by a file with the same inode');
        self::$libc->close($heir);
    }
}
