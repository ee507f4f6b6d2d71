<?php

namespace Poll\Tests\Model;

use SignalHandle;
use WeakMap;

/** Watches one of two signals that are ignored by default, so that an unwatched one does no harm. */
final class Signal extends Source
{
    /** @var WeakMap<self, true> */
    private static WeakMap $all;
    private int $number;
    private bool $isPending = false;

    public function __construct()
    {
        $this->number = World::pick([SignalHandle::SIGURG, SignalHandle::SIGWINCH]);
        $this->handle = new SignalHandle([$this->number], exclusive: World::oneIn(2));
        self::$all ??= new WeakMap();
        self::$all[$this] = true;
    }

    public static function isTestable(): bool
    {
        return function_exists('posix_kill');
    }

    public function readiness(Watch $watch, array $period): array
    {
        return self::readableIf($this->isPending);
    }

    public function poke(): void
    {
        if (World::oneIn(2)) {
            $delivered = array_unique($this->handle->getDelivered());
            World::check($delivered === ($this->isPending ? [$this->number] : []), 'the wrong signals were delivered');
            $this->isPending = false;
            return;
        }
        posix_kill(getmypid(), $this->number);
        foreach (self::$all as $signal => $_) {
            if ($signal->number === $this->number && array_filter($signal->watches, fn ($one) => $one->isActive())) {
                $signal->isPending = true;
            }
        }
    }

    public function inherit(Plight $plight): void
    {
        parent::inherit($plight);
        $this->isPending = false;
        // This use also has the child catch the signal from now on.
        World::check($this->handle->getDelivered() === [], 'a signal was inherited');
    }
}
