<?php

namespace Poll\Tests\Model;

use WeakReference;

/** The model of one watcher. It mostly holds the real one weakly, so that the extension frees it. */
final class Watch
{
    private const ACTIVE = 'active';
    private const RETIRED = 'retired';
    private const REMOVED = 'removed';

    public int $mask;
    /** Whether the source has an edge that it must, may or must not report: true, null or false. */
    public ?bool $edge;
    /** The earliest and latest moment at which a timer is due. */
    public array $due;
    /** A timer that has been restarted, and need not begin to count before the next wait. */
    public bool $isRestarting = false;
    public bool $isInherited = false;
    /** It was the second on its descriptor, so an edge may be reported again. */
    public bool $sharesDescriptor = false;
    public bool $isCloseUnreported = false;
    private string $state = self::ACTIVE;
    private bool $isArmed;
    private int $triggered = 0;
    private int $passes;
    private bool $wasHeldBack = false;
    private int $dataId;
    private bool $isInCycle = false;
    private WeakReference $watcher;
    private ?object $kept;

    public function __construct(public Loop $loop, public Source $source, object $watcher, int $mask, int $before)
    {
        $this->watcher = WeakReference::create($watcher);
        $this->kept = World::oneIn(3) ? $watcher : null;
        $this->dataId = $watcher->getData()->id;
        if (World::oneIn(5)) {
            $watcher->getData()->cycle = $watcher;
            $this->isInCycle = true;
        }
        $source->watches[spl_object_id($this)] = $this;
        $this->arm($mask, $before);
    }

    public function __toString(): string
    {
        $names = $this->loop->isForLoop ? 'for a loop' : ($this->loop->hasRfcNames ? 'RFC' : 'Io\Poll');
        $backend = $this->loop->isEpoll ? 'epoll' : 'poll';
        return "the $this->state watcher of $this->source for $this->mask ($names, $backend)";
    }

    public function isActive(): bool
    {
        return $this->state === self::ACTIVE;
    }

    /** True if a wait may list it. */
    public function isHeld(): bool
    {
        return $this->isActive() || $this->isCloseUnreported;
    }

    public function isKept(): bool
    {
        return $this->kept !== null;
    }

    public function modify(): void
    {
        $watcher = $this->watcher->get();
        $mask = $this->loop->randomMask($this->source);
        $arguments = [$this->loop->encode($mask)];
        $isRefused = !$this->isActive() || $this->loop->refuses($mask);
        $before = hrtime(true);
        if (World::oneIn(3)) {
            $arguments[] = new Hostile($watcher->getData()->watch);
        }
        if (!$isRefused) {
            // The old data's destructor runs after the change, and may wait before the call returns.
            $this->arm($mask, $before);
            $this->due[1] = PHP_INT_MAX;
            $this->dataId = $arguments[1]->id ?? $this->dataId;
        }
        $refusal = World::call(fn () => $watcher->modify(...$arguments));
        World::check(is_string($refusal) === $isRefused, $refusal ?? "modify() changed $this");
        $this->due[1] = min($this->due[1], hrtime(true) + $this->source->delay());
        $this->compareGetters();
    }

    public function remove(): void
    {
        $wasRemoved = $this->state === self::REMOVED;
        $this->isCloseUnreported = false;
        $isOnlyHolder = !$this->isKept() && !$this->isInCycle && World::isOutermost();
        $this->end($this->isActive() ? self::REMOVED : $this->state);
        $this->clearTriggered($wasRemoved);
        $refusal = World::call(fn () => $this->watcher->get()->remove());
        World::check(is_string($refusal) === $wasRemoved, $refusal ?? "remove() took $this");
        World::check(!$isOnlyHolder || !$this->watcher->get(), "the context still holds $this");
    }

    public function restarted(int $before): void
    {
        $this->arm($this->mask, $before);
        [$this->triggered, $this->isRestarting] = [0, true];
        $this->compareGetters();
    }

    public function closeReported(int $events): void
    {
        [$this->isCloseUnreported, $this->triggered] = [false, $events];
        World::saw('closes reported to a loop');
        $this->compareGetters();
    }

    public function sourceClosed(): void
    {
        $this->isCloseUnreported = $this->isActive() && $this->loop->isForLoop;
        $this->clearTriggered($this->state === self::REMOVED);
        $this->end($this->isActive() ? self::RETIRED : $this->state);
    }

    public function orphan(): void
    {
        $this->isCloseUnreported = false;
        $this->isActive() && $this->end(self::REMOVED);
    }

    /** A child's new kernel set reports present readiness afresh. */
    public function inherit(): void
    {
        $this->edge = $this->edge ?: null;
        $this->isInherited = true;
    }

    public function reported(object $watcher, array $period): void
    {
        World::check($watcher === $this->watcher->get(), "another object was reported for $this");
        [$must, $may] = $this->expected($period);
        $events = $this->triggered = $this->loop->decode($watcher->getTriggeredEvents());
        World::check($events && !($events & ~$may) && !($must & ~$events), "$this gave $events, not $must to $may");
        World::saw('reports of ' . $this->source->kind());
        // An edge that a limit held back may have been followed by another, which is reported apart.
        $this->edge = $this->wasHeldBack || $this->sharesDescriptor ? null : false;
        [$this->passes, $this->wasHeldBack, $this->isRestarting] = [0, false, false];
        $this->source->reported($this, $period);
        if ($this->mask & POLL_EVENT_ONESHOT || $this->source->reportsOnce()) {
            $this->isArmed = false;
            $this->loop->hasRfcNames && $this->state = self::RETIRED;
        }
        $this->compareGetters();
    }

    /** `$patience` is how many waits in a row may leave it out while it is ready. */
    public function passedOver(array $period, int $patience): void
    {
        [$must, $may] = $this->expected($period);
        $this->passes = $must ? $this->passes + 1 : 0;
        World::check($this->passes <= $patience, "$this was not reported with $must");
        $this->wasHeldBack = $this->wasHeldBack || ($may && $patience);
        if (!$may && $this->edge) {
            $this->edge = null;
        }
        if ($this->isRestarting) {
            [$this->due[1], $this->isRestarting] = [$period[1] + $this->source->delay(), false];
        }
    }

    public function compareGetters(): void
    {
        $watcher = $this->watcher->get();
        World::check($watcher || !$this->isHeld(), "$this was freed");
        if ($watcher) {
            $real = [
                $watcher->isActive(),
                $this->loop->decode($watcher->getWatchedEvents()),
                $this->loop->decode($watcher->getTriggeredEvents()),
                $watcher->getData()->id,
            ];
            $model = [$this->isActive(), $this->mask, $this->triggered, $this->dataId];
            World::check($real === $model, "$this says " . json_encode($real) . ', not ' . json_encode($model));
        }
    }

    /** The events that a wait during `$period` must report, and those that it may. */
    private function expected(array $period): array
    {
        if (!$this->isArmed || $this->mask === 0) {
            return [0, 0];
        }
        [$must, $may] = $this->source->readiness($this, $period);
        $asked = $this->mask & ~($this->loop->isEpoll ? 0 : POLL_EVENT_RDHUP) | POLL_EVENT_ERROR | POLL_EVENT_HUP;
        if ($this->mask & POLL_EVENT_ET) {
            [$must, $may] = [$this->edge ? $must : 0, $this->edge === false && !$this->loop->hasGhost ? 0 : $may];
        }
        return [$must & $asked, $may & $asked];
    }

    private function arm(int $mask, int $before): void
    {
        [$this->mask, $this->isArmed, $this->edge, $this->passes] = [$mask, true, true, 0];
        $this->isRestarting = false;
        $this->due = [$before + $this->source->delay(), hrtime(true) + $this->source->delay()];
    }

    private function end(string $state): void
    {
        $this->state = $state;
        unset($this->source->watches[spl_object_id($this)]);
    }

    private function clearTriggered(bool $wasRemoved): void
    {
        if ($this->loop->hasRfcNames && !$wasRemoved) {
            $this->triggered = 0;
        }
    }
}
