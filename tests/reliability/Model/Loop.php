<?php

namespace Poll\Tests\Model;

use Io\Poll\Backend;
use Io\Poll\Context;
use Io\Poll\Event;
use PollBackend;
use PollContext;
use ReflectionClass;
use Time\Duration;
use TimerHandle;

/** A context under either set of names, and the model of its watchers. */
final class Loop
{
    private const EVENT_CASES = ['Read', 'Write', 'Error', 'HangUp', 'ReadHangUp', 'OneShot', 'EdgeTriggered'];
    private const MOST_WATCHES = 64;
    /** Enough for a context to move its other watchers together when these go. */
    private const BURST = 9000;

    public readonly bool $hasRfcNames;
    public readonly bool $isEpoll;
    /** Made by `PollContext::forLoop()`. */
    public readonly bool $isForLoop;
    /** Its kernel set holds an entry that cannot be deleted. The set that replaces it reports edges afresh. */
    public bool $hasGhost = false;
    private PollContext|Context|null $context;
    /** @var array<int, Watch> Those that are active, and ended ones whose watcher the model keeps. */
    private array $watches = [];
    /** The timers of a burst, which are never due. */
    private array $ballast = [];
    /** The waits and events since statistics were first asked for. */
    private ?array $statistics = null;
    private int $oddsOfLimit;
    private int $oddsOfEdge;

    public function __construct()
    {
        $isOurs = class_exists(Context::class, false)
            && (new ReflectionClass(Context::class))->getExtensionName() === 'poll';
        $this->hasRfcNames = !World::oneIn(3) || !$isOurs;
        $this->isEpoll = !World::oneIn(3);
        [$this->oddsOfLimit, $this->oddsOfEdge] = [World::pick([1, 3, 10]), World::pick([2, 6])];
        $this->isForLoop = $this->hasRfcNames && World::oneIn(3);
        $backend = $this->isEpoll ? PollBackend::Epoll : PollBackend::Poll;
        $this->context = match (true) {
            $this->isForLoop => PollContext::forLoop($backend),
            $this->hasRfcNames => new PollContext($backend),
            default => new Context($this->isEpoll ? Backend::Epoll : Backend::Poll),
        };
    }

    /** A mask as this context takes it. */
    public function encode(int $mask): int|array
    {
        if ($this->hasRfcNames) {
            return $mask;
        }
        $names = array_filter(self::EVENT_CASES, fn ($bit) => $mask >> $bit & 1, ARRAY_FILTER_USE_KEY);
        return array_map(fn ($name) => constant(Event::class . "::$name"), $names);
    }

    public function decode(int|array $events): int
    {
        $bit = fn ($case) => 1 << array_search($case->name, self::EVENT_CASES);
        return is_int($events) ? $events : array_sum(array_map($bit, $events));
    }

    public function randomMask(Source $source): int
    {
        if ($this->hasRfcNames && World::oneIn(12)) {
            return 0;
        }
        return World::pick($source->interests())
            | (World::oneIn(6) ? POLL_EVENT_ONESHOT : 0)
            | (World::oneIn($this->oddsOfEdge) && $source->modelsEdges() ? POLL_EVENT_ET : 0);
    }

    public function refuses(int $mask): bool
    {
        return !$this->isEpoll && $mask & POLL_EVENT_ET;
    }

    public function anyWatch(): ?Watch
    {
        $this->watches = array_filter($this->watches, fn ($watch) => $watch->isHeld() || $watch->isKept());
        return World::pick($this->watches);
    }

    public function add(Source $source): void
    {
        if (!$source->suits($this) || count($this->watches) >= self::MOST_WATCHES) {
            return;
        }
        [$mask, $handle, $data] = [$this->randomMask($source), $source->handle(), new Hostile()];
        $before = hrtime(true);
        $watcher = World::call(fn () => $this->context->add($handle, $this->encode($mask), $data));
        // Hostile code ran before the add took effect, so the verdict comes afterwards.
        $isDuplicate = array_filter($this->watches, fn ($watch) => $watch->isActive() && $watch->source === $source);
        $isRefused = ($isDuplicate && !($this->isForLoop && $source->isShareable()))
            || $source->isClosed || $this->refuses($mask) || $source->isRefusedBy($this);
        World::check(is_string($watcher) === $isRefused, is_string($watcher) ? $watcher : "add() took $source");
        if (!$isRefused) {
            $watch = $this->watches[$data->id] = new Watch($this, $source, $watcher, $mask, $before);
            $watch->sharesDescriptor = (bool) $isDuplicate;
            $isDuplicate && World::saw('second watchers of a descriptor');
            unset($watcher);
            $source->isDisposed && $watch->remove();
        }
    }

    public function wait(): void
    {
        if ($this->ballast && World::oneIn(20)) {
            array_map(fn ($watcher) => $watcher->remove(), $this->ballast);
            $this->ballast = [];
            World::saw('bursts');
        }
        $limit = World::oneIn($this->oddsOfLimit) ? mt_rand(1, 4) : PHP_INT_MAX;
        $timeout = $this->hasRfcNames ? 0 : Duration::fromSeconds(0);
        $start = hrtime(true);
        $ready = World::call(fn () => $this->context->wait($timeout, $this->hasRfcNames || $limit < 5 ? $limit : null));
        World::check(is_array($ready), is_array($ready) ? '' : $ready);
        World::check(array_is_list($ready) && count($ready) <= $limit, 'wait() gave too much, or no list');

        if ($this->statistics) {
            $this->statistics = [$this->statistics[0] + 1, $this->statistics[1] + count($ready)];
        }
        $kinds = array_map(fn ($watcher) => (int) ($watcher->getHandle() instanceof TimerHandle), $ready);
        World::check(!str_contains(implode($kinds), '10'), 'a timer was not last');

        $reported = [];
        foreach ($ready as $watcher) {
            $watch = $this->watches[$watcher->getData()->watch] ?? null;
            World::check($watch?->isHeld() === true, 'an ended watcher was reported');
            World::check(!isset($reported[$watcher->getData()->watch]), "$watch was reported twice");
            $reported[$watcher->getData()->watch] = $watcher;
        }
        $period = [$start, hrtime(true)];
        foreach ($this->watches as $id => $watch) {
            if ($watch->isCloseUnreported) {
                World::check(isset($reported[$id]) || count($ready) === $limit, "the close of $watch was not listed");
                isset($reported[$id]) && $watch->closeReported(POLL_EVENT_ERROR);
            } elseif (isset($reported[$id])) {
                $watch->reported($reported[$id], $period);
            } elseif ($watch->isActive()) {
                $watch->passedOver($period, count($ready) === $limit ? self::MOST_WATCHES : 0);
            }
        }
        World::pick($this->watches)?->source->compareWithSelect();
    }

    /** Compares what the context says of itself. */
    public function survey(): void
    {
        if (!$this->hasRfcNames) {
            return;
        }
        $active = array_keys(array_filter($this->watches, fn ($watch) => $watch->isActive()));
        World::check(count($this->context) === count($active) + count($this->ballast), 'count() is wrong');
        if (!$this->ballast) {
            World::check(self::areThese($this->context->getWatchers(), $active), 'getWatchers() is wrong');
            World::oneIn(4) && print_r($this->context, true);
        }
        ['waits' => $waits, 'events' => $events] = $this->context->getStatistics();
        World::check([$waits, $events] === $this->statistics ??= [0, 0], 'the statistics are wrong');
        if ($this->isForLoop && World::oneIn(4)) {
            $closed = array_filter($this->watches, fn ($watch) => $watch->isCloseUnreported);
            World::check(self::areThese($this->context->takeRetired(), array_keys($closed)), 'takeRetired() is wrong');
            array_map(fn ($watch) => $watch->closeReported(0), $closed);
        }
        World::saw('surveys of a context');
    }

    /** Adds very many watchers, which go before one of the next waits. */
    public function burst(): void
    {
        if (World::isOutermost() && World::oneIn(3)) {
            $events = $this->encode(POLL_EVENT_READ);
            while (count($this->ballast) < self::BURST) {
                $this->ballast[] = $this->context->add(new TimerHandle(3_600_000), $events);
            }
        }
    }

    public function inherit(): void
    {
        array_map(fn ($watch) => $watch->inherit(), $this->watches);
    }

    public function destroy(): void
    {
        array_map(fn ($watch) => $watch->orphan(), $this->watches);
        World::call(function () {
            $this->context = null;
        });
        array_map(fn ($watch) => $watch->compareGetters(), $this->watches);
    }

    private static function areThese(array $watchers, array $ids): bool
    {
        $listed = array_map(fn ($watcher) => $watcher->getData()->watch, $watchers);
        return count($listed) === count($ids) && !array_diff($ids, $listed);
    }
}
