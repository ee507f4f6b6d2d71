<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use PollContext;
use PollWatcher;
use SplPriorityQueue;
use Time\Duration;
use TimerHandle;

/**
 * Delays and repeats, with one TimerHandle as the alarm that ends the wait.
 *
 * Nearly all delays are timeouts, cancelled long before they are due. So a timer is only put in a table, and is sorted
 * into the heap if it is still there when the earliest deadline comes.
 *
 * @internal
 */
final class Timers
{
    /** About 285 years, which fits in an integer. */
    private const LONGEST_NANOSECONDS = 9e18;

    /** @var array<string, Callback> by id */
    public $unsorted = [];

    /** No timer is due before this. Cancelling leaves it as it is, which costs one wake-up at most. */
    public float $earliest = \INF;

    /** What the alarm is set for. The loop may block only while this equals $earliest. */
    public float $alarmTime = \INF;

    /** @var SplPriorityQueue<float, array{Callback, float}> timers with the deadlines that they were sorted by */
    private SplPriorityQueue $heap;

    private ?PollWatcher $alarm = null;

    public function __construct(private readonly PollContext $context)
    {
        $this->heap = new SplPriorityQueue();
    }

    /** Counts the timer's interval from now. */
    public function start(Callback $timer): void
    {
        $deadline = \hrtime(true) + (float) $timer->subject;
        if ($timer->enabled === true) {
            $timer->deadline = $deadline;
            $this->unsorted[$timer->id] = $timer;
            if ($deadline < $this->earliest) {
                $this->earliest = $deadline;
            }
        }
    }

    /** Sets the alarm for the earliest deadline, unless that has passed. */
    public function setAlarm(): void
    {
        $time = $this->earliest;
        $left = $time - \hrtime(true);
        if ($left > 0) {
            $span = Duration::fromNanoseconds(\abs((int) \min($left, self::LONGEST_NANOSECONDS)) + 1);
            $alarm = $this->alarm;
            $this->alarm = null;
            $alarm?->remove();
            $this->alarm = $this->context->add(new TimerHandle($span), \POLL_EVENT_READ);
            $this->alarmTime = $time;
        } else {
            $this->noteAlarm();
        }
    }

    /** The alarm has rung, or is of no more use. */
    public function noteAlarm(): void
    {
        $this->alarmTime = \INF;
    }

    /**
     * @param int $most how many timers there can be, by which the entries of cancelled ones are noticed
     * @return list<Callback> the timers that are due, earliest first
     */
    public function takeDue(float $now, int $tick, int $most): array
    {
        $unsorted = $this->unsorted;
        $this->unsorted = [];
        $this->earliest = \INF;
        if (\count($this->heap) > 2 * $most) {
            $this->dropStaleEntries();
        }
        $heap = $this->heap;
        foreach ($unsorted as $timer) {
            $heap->insert([$timer, $deadline = $timer->deadline], -$deadline);
        }

        $due = [];
        for (; !$heap->isEmpty(); $heap->extract()) {
            [$timer, $deadline] = $heap->top();
            if (!$timer->enabled || $timer->deadline !== $deadline) {
                continue;
            }
            // One that was enabled in this tick holds back the later ones, which keeps their order.
            if ($deadline > $now || $timer->enabledIn === $tick) {
                if ($deadline < $this->earliest) {
                    $this->earliest = $deadline;
                }
                break;
            }
            $due[] = $timer;
        }

        return $due;
    }

    /** Takes back a timer that may have been lost on its way to run. A second entry for it does no harm. */
    public function restore(Callback $timer): void
    {
        $this->unsorted[$timer->id] = $timer;
        $this->earliest = 0.0;
    }

    private function dropStaleEntries(): void
    {
        $heap = new SplPriorityQueue();
        foreach ($this->heap as [$timer, $deadline]) {
            if ($timer->enabled === true && $timer->deadline === $deadline) {
                $heap->insert([$timer, $deadline], -$deadline);
            }
        }
        $this->heap = $heap;
    }
}
