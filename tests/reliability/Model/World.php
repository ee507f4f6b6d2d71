<?php

namespace Poll\Tests\Model;

use Fiber;
use FiberError;
use Throwable;

/** Picks the operations of one seed. */
final class World
{
    private const WEIGHTS = [
        'open' => 60, 'poke' => 260, 'close' => 40, 'add' => 200, 'modify' => 110, 'remove' => 70, 'wait' => 220,
        'inspect' => 30, 'survey' => 20, 'burst' => 1, 'collect' => 5, 'renewLoop' => 2, 'inFiber' => 20, 'fork' => 1,
    ];
    private const MOST_SOURCES = 24;
    private const DEEPEST = 4;

    public static ?self $current = null;
    /** @var list<Source> */
    private array $sources = [];
    /** @var list<Loop> */
    private array $loops = [];
    private array $seen = [];
    private array $lottery = [];
    private int $step = 0;
    private int $depth = 0;
    private bool $insideCall = false;
    private bool $isChild = false;

    public function __construct(private int $seed)
    {
        mt_srand($seed);
        // Each seed favours some operations, so that what takes a run of them comes up.
        foreach (self::WEIGHTS as $operation => $weight) {
            array_push($this->lottery, ...array_fill(0, $weight * self::pick([1, 1, 3]), $operation));
        }
    }

    public static function pick(array $choices)
    {
        return $choices ? array_values($choices)[mt_rand(0, count($choices) - 1)] : null;
    }

    public static function oneIn(int $odds): bool
    {
        return mt_rand(1, $odds) === 1;
    }

    public static function check(bool $holds, string $what): void
    {
        if (!$holds) {
            self::$current->fail($what);
        }
    }

    /** True if no other operation is in progress, which might hold a watcher or a context. */
    public static function isOutermost(): bool
    {
        return self::$current->depth === 1;
    }

    public static function saw(string $what): void
    {
        self::$current->seen[$what] = (self::$current->seen[$what] ?? 0) + 1;
    }

    /** Calls the extension. Only in there does hostile code act, so the model's own books stay whole. */
    public static function call(callable $call)
    {
        self::$current->insideCall = true;
        try {
            return $call();
        } catch (\PollException | \Io\IoException $refusal) {
            return $refusal::class . ': ' . $refusal->getMessage();
        } finally {
            self::$current->insideCall = false;
        }
    }

    /** What a destructor or an overridden method does when the extension runs it. */
    public static function interfere(): void
    {
        $world = self::$current;
        if (!$world?->insideCall || $world->depth >= self::DEEPEST) {
            return;
        }
        $world->insideCall = false;
        try {
            if (Fiber::getCurrent()) {
                Fiber::suspend();
                self::saw('fibers suspended inside a call');
            }
        } catch (FiberError) {
            // Before PHP 8.4 a destructor cannot switch fibers.
        }
        $world->operate();
        self::saw('operations inside a call');
        $world->insideCall = true;
    }

    /** Returns how often each thing of interest happened. */
    public function run(int $operations): array
    {
        self::$current = $this;
        gc_disable();
        $descriptors = count(scandir('/dev/fd'));
        $this->loops = [new Loop(), new Loop(), new Loop()];
        for ($this->step = 1; $this->step <= $operations; ++$this->step) {
            $this->operate();
        }
        $this->disposeOfAll();
        // The first seed may leave the descriptors that serve the whole process.
        static $warm = false;
        self::check(!$warm || count(scandir('/dev/fd')) === $descriptors, 'a descriptor leaked');
        $warm = true;
        return $this->seen;
    }

    private function fail(string $what): never
    {
        self::$current = null;
        $where = $this->isChild ? ', in a forked child' : '';
        fwrite(STDERR, "model: seed $this->seed, operation $this->step$where: $what\n");
        exit(1);
    }

    private function operate(): void
    {
        ++$this->depth;
        try {
            $this->{self::pick($this->lottery)}();
        } catch (Throwable $unexpected) {
            $this->fail((string) $unexpected);
        }
        --$this->depth;
    }

    private function disposeOfAll(): void
    {
        // No destructor may open another meanwhile.
        $this->depth = self::DEEPEST;
        array_map(fn ($source) => $source->dispose(), $this->sources);
        $this->sources = $this->loops = [];
        // A release build of PHP collects no cycles at exit, so valgrind would take them for leaks.
        gc_collect_cycles();
    }

    private function open(): void
    {
        if (count($this->sources) < self::MOST_SOURCES) {
            array_push($this->sources, ...Source::open());
        }
    }

    private function poke(): void
    {
        self::pick($this->sources)?->poke();
    }

    private function close(): void
    {
        if ($source = self::pick($this->sources)) {
            $this->sources = array_filter($this->sources, fn ($other) => $other !== $source);
            $source->isDisposed = true;
            $source->dispose();
        }
    }

    private function add(): void
    {
        if ($source = self::pick($this->sources)) {
            self::pick($this->loops)->add($source);
        }
    }

    private function modify(): void
    {
        self::pick($this->loops)->anyWatch()?->modify();
    }

    private function remove(): void
    {
        self::pick($this->loops)->anyWatch()?->remove();
    }

    private function inspect(): void
    {
        self::pick($this->loops)->anyWatch()?->compareGetters();
    }

    private function survey(): void
    {
        self::pick($this->loops)->survey();
    }

    private function burst(): void
    {
        self::pick($this->loops)->burst();
    }

    private function wait(): void
    {
        self::pick($this->loops)->wait();
    }

    private function collect(): void
    {
        self::call(gc_collect_cycles(...));
    }

    private function renewLoop(): void
    {
        if (self::isOutermost()) {
            $old = array_shift($this->loops);
            $this->loops[] = new Loop();
            $old->destroy();
        }
    }

    private function inFiber(): void
    {
        if (self::isOutermost()) {
            $fiber = new Fiber($this->operate(...));
            for ($fiber->start(); $fiber->isSuspended(); $fiber->resume()) {
                $this->operate();
            }
        }
    }

    private function fork(): void
    {
        if (!self::isOutermost() || $this->isChild || !function_exists('pcntl_fork')) {
            return;
        }
        $plight = self::pick(Plight::possible());
        $child = pcntl_fork();
        if ($child === 0) {
            $this->isChild = true;
            $plight->impose($this->inherit(...));
            for ($left = mt_rand(0, 100); $left > 0; --$left) {
                $this->operate();
            }
            $this->disposeOfAll();
            exit(0);
        }
        pcntl_waitpid($child, $status);
        self::check($status === 0, "the forked child ended with status $status");
        self::saw($plight->value);
    }

    private function inherit(Plight $plight): void
    {
        array_map(fn ($source) => $source->inherit($plight), $this->sources);
        array_map(fn ($loop) => $loop->inherit(), $this->loops);
        if ($plight !== Plight::None) {
            // No destructor may open a descriptor meanwhile.
            [$depth, $this->depth] = [$this->depth, self::DEEPEST];
            array_map(fn ($loop) => $loop->wait(), $this->loops);
            $this->depth = $depth;
        }
    }
}
