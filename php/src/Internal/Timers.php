<?php

declare(strict_types=1);

namespace Poll\Internal;

use PollContext;
use PollWatcher;
use SplMinHeap;
use Time\Duration;
use TimerHandle;

/**
 * The timers of a loop, behind one TimerHandle: the alarm.
 *
 * Most timers are timeouts, and are cancelled long before they are due. So a new timer is only written down. The new
 * ones are sorted into a heap when the first of them falls due, and a cancelled one leaves the heap when it comes to
 * the top or the heap is rebuilt. Times are those of hrtime(), in nanoseconds.
 *
 * @internal
 * @template T of object|array what the loop needs to run a timer
 */
final class Timers
{
    /** About 125 years, so that a deadline fits in an integer. */
    private const LONGEST_SECONDS = 4e9;

    private const NEVER = \PHP_INT_MAX;

    /** @var array<int, T> by id; only this class writes to it */
    public array $all = [];

    /** @var array<int, int> the periods of the periodic timers, by id */
    private array $periods = [];

    /** @var array<int, int> the deadlines of the new timers, by id, in the order added */
    private array $unsorted = [];

    /** No unsorted timer is due before this. */
    private int $sortAt = self::NEVER;

    /** @var array<int, int> the deadlines of the timers in the heap, by id */
    private array $sorted = [];

    /** @var SplMinHeap<int> deadlines, no two alike, those of cancelled timers among them */
    private SplMinHeap $heap;

    /** @var array<int, int> the id for each deadline in the heap */
    private array $owners = [];

    private ?PollWatcher $alarm = null;

    /** Stays in the past while timers run, so that the alarm is set only once, after the last. */
    private int $alarmAt = self::NEVER;

    private readonly bool $isInterruptible;

    /** @param mixed $data the data of the alarm's watcher */
    public function __construct(private readonly PollContext $context, private readonly mixed $data)
    {
        $this->heap = new SplMinHeap();
        $this->isInterruptible = Interrupts::arePossible();
    }

    /** @param T $timer */
    public function add(int $id, float $seconds, mixed $timer, bool $periodic): void
    {
        $delay = $seconds > 0 ? (int) (($seconds < self::LONGEST_SECONDS ? $seconds : self::LONGEST_SECONDS) * 1e9) : 0;
        $deadline = (int) \hrtime(true) + ++$delay;
        if ($periodic) {
            $this->periods[$id] = $delay;
        }
        // No asynchronous handler runs between two plain assignments.
        $this->all[$id] = $timer;
        $this->unsorted[$id] = $deadline;
        if ($deadline < $this->sortAt) {
            $this->sortNoLaterThan($deadline);
        }
    }

    public function cancel(int $id): void
    {
        // The timer goes last, since a destructor that it holds may use the loop.
        unset($this->unsorted[$id], $this->sorted[$id], $this->periods[$id], $this->all[$id]);
    }

    /**
     * The first timer that is due at $now. Once the alarm was reported, call this until it gives none.
     *
     * @return T|bool with none, whether the alarm is set; if not, more are due by now: begin again after one turn
     */
    public function takeDue(int $now): mixed
    {
        $held = $this->isInterruptible && \pcntl_async_signals(false);
        try {
            if ($this->sortAt <= $now) {
                $this->sort();
            }
            $next = $this->sortAt;
            while ($this->owners) {
                $deadline = $this->heap->top();
                $id = $this->owners[$deadline];
                $isLive = ($this->sorted[$id] ?? null) === $deadline;
                if ($isLive && $deadline > $now) {
                    $next = $deadline < $next ? $deadline : $next;
                    break;
                }
                unset($this->owners[$this->heap->extract()]);
                if ($isLive) {
                    $timer = $this->all[$id];
                    if ($period = $this->periods[$id] ?? 0) {
                        // Whole periods from the deadline: it does not drift, and missed ticks fold into one.
                        $this->insert($id, $now + $period - ($now - $deadline) % $period);
                    } else {
                        unset($this->sorted[$id], $this->all[$id]);
                    }

                    return $timer;
                }
            }
            if ($next <= \hrtime(true)) {
                return false;
            }
            $this->setAlarm($next);

            return true;
        } finally {
            $held && Interrupts::release();
        }
    }

    /**
     * @param callable(T): mixed $callbackOf
     * @return list<array<string, mixed>> for a dump, the next timer first
     */
    public function describe(callable $callbackOf): array
    {
        [$all, $periods, $deadlines, $timers] = [$this->all, $this->periods, $this->sorted + $this->unsorted, []];
        \asort($deadlines);
        foreach (\array_intersect_key($deadlines, $all) as $id => $deadline) {
            $timers[] = [
                'secondsLeft' => \round(\max(0, $deadline - \hrtime(true)) / 1e9, 3),
                'period' => isset($periods[$id]) ? \round($periods[$id] / 1e9, 6) : null,
                'callback' => Describe::callback($callbackOf($all[$id])),
            ];
        }

        return $timers;
    }

    private function sortNoLaterThan(int $deadline): void
    {
        $held = $this->isInterruptible && \pcntl_async_signals(false);
        try {
            if ($deadline < $this->sortAt) {
                $this->sortAt = $deadline;
            }
            if ($deadline < $this->alarmAt) {
                $this->setAlarm($deadline);
            }
        } finally {
            $held && Interrupts::release();
        }
    }

    private function sort(): void
    {
        // The heap grows only here, so this bounds the room that cancelled timers take.
        if (\count($this->owners) > 2 * \count($this->sorted)) {
            $this->heap = new SplMinHeap();
            $this->owners = \array_flip($this->sorted);
            foreach ($this->sorted as $deadline) {
                $this->heap->insert($deadline);
            }
        }
        foreach ($this->unsorted as $id => $deadline) {
            $this->insert($id, $deadline);
        }
        $this->unsorted = [];
        $this->sortAt = self::NEVER;
    }

    private function insert(int $id, int $deadline): void
    {
        // A tie, as a coarse clock makes them, goes to the earlier timer.
        while (isset($this->owners[$deadline])) {
            ++$deadline;
        }
        $this->owners[$deadline] = $id;
        $this->sorted[$id] = $deadline;
        $this->heap->insert($deadline);
    }

    private function setAlarm(int $time): void
    {
        $this->alarm?->remove();
        $this->alarmAt = $time;
        $this->alarm = $time === self::NEVER ? null : $this->context->add(
            new TimerHandle(($delay = $time - (int) \hrtime(true)) > 0 ? Duration::fromNanoseconds($delay) : 0),
            \POLL_EVENT_READ,
            $this->data,
        );
    }
}
