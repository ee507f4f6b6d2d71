<?php

declare(strict_types=1);

namespace Poll\Internal;

use PollContext;
use PollWatcher;
use SignalHandle;

/**
 * The order in which different signals came, as a "pause" and a "resume" need it.
 *
 * A loop has a handle for each signal, since one for all could not gain a signal without losing or doubling another.
 * This is one for all beside them. It only tells the order, so what it misses or doubles does no harm.
 *
 * @internal
 */
final class SignalOrder
{
    /** @var ?PollWatcher<SignalHandle, null> paused, so that no wait reports it */
    private ?PollWatcher $watcher = null;

    public function __construct(private readonly PollContext $context)
    {
    }

    /**
     * Forgets what has come, and follows these signals from now on. Their handles go in front of any other handler.
     *
     * @param list<int> $signals
     */
    public function follow(array $signals): void
    {
        [$old, $this->watcher] = [$this->watcher, null];
        $old?->remove();
        try {
            if (\count($signals) > 1) {
                $this->watcher = $this->context->add(new SignalHandle($signals), 0);
            }
        } catch (\PollException) {
            // Out of descriptors. The signals still arrive.
        }
    }

    /**
     * @param array<int, int> $counts by signal, how many were just taken from its own handle
     * @return list<int> those signals, the oldest first
     */
    public function sort(array $counts): array
    {
        $sorted = [];
        foreach ($this->watcher?->isActive() ? $this->watcher->getHandle()->getDelivered() : [] as $signal) {
            if ($counts[$signal] ?? 0) {
                --$counts[$signal];
                $sorted[] = $signal;
            }
        }
        // The rest came before this handle was last read, or made.
        $older = [];
        foreach ($counts as $signal => $count) {
            \array_push($older, ...\array_fill(0, \max(0, $count), $signal));
        }

        return [...$older, ...$sorted];
    }
}
