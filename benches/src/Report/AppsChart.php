<?php

declare(strict_types=1);

namespace Poll\Bench\Report;

/** Bars of CPU time against the best peer's: a panel for each framework, and in it a group for each workload. */
final class AppsChart
{
    /** The contenders that are drawn, with their labels and colours. */
    private const SERIES = [
        'poll' => ['poll', '#d55e00'],
        'ev' => ['ext-ev', '#2f5f8a'],
        'event' => ['ext-event', '#79a6cc'],
        'uv' => ['ext-uv', '#bcc5cd'],
        'stream_select' => ['stream_select', '#555'],
    ];
    private const WIDTH = 740;
    private const LEFT = 100;
    private const TOP = 92;
    private const BAR = 12;
    private const GAP = 12;

    /** Room after a bar, for its figure. */
    private const FIGURE = 44;

    /** A longer bar is cut, so that one slow loop does not flatten the others. */
    private const LONGEST = 1.6;

    /** @var list<string> */
    private readonly array $workloads;

    /** @var list<string> */
    private readonly array $series;

    /** @param array<string, array<string, array<string, float>>> $ratios by framework, workload and contender */
    public function __construct(private readonly array $ratios)
    {
        $this->workloads = array_keys(array_merge(...array_values($ratios)));
        $rows = array_merge(...array_map('array_values', array_values($ratios)));
        $this->series = array_keys(array_intersect_key(self::SERIES, array_merge(...$rows)));
    }

    public function svg(): string
    {
        $height = $this->y(count($this->workloads));

        return implode("\n", [
            '<svg xmlns="http://www.w3.org/2000/svg" font-family="sans-serif" font-size="13"'
                . sprintf(' viewBox="0 0 %d %d">', self::WIDTH, $height),
            self::rectangle(0, 0, self::WIDTH, $height, '#fff'),
            ...$this->elements(),
            "</svg>\n",
        ]);
    }

    private function elements(): iterable
    {
        yield self::text(16, 25, 'start', "The server's CPU time per message, against the best other loop's"
            . ' (lower is better)');
        foreach ($this->series as $index => $name) {
            yield self::rectangle(16 + 110 * $index, 39, self::BAR, self::BAR, self::SERIES[$name][1]);
            yield self::text(34 + 110 * $index, 50, 'start', self::SERIES[$name][0]);
        }
        foreach ($this->workloads as $index => $workload) {
            yield self::text(self::LEFT - 10, ($this->y($index) + $this->y($index + 1)) / 2 - 2, 'end', $workload);
        }
        $width = (self::WIDTH - self::LEFT) / count($this->ratios);
        foreach (array_keys($this->ratios) as $index => $framework) {
            yield from $this->panel($framework, self::LEFT + $index * $width, ($width - self::FIGURE) / self::LONGEST);
        }
    }

    /** @param float $unit the length of the best peer's bar */
    private function panel(string $framework, float $x, float $unit): iterable
    {
        yield self::text($x, self::TOP - 10, 'start', $framework, ' font-weight="bold"');
        foreach ($this->workloads as $index => $workload) {
            $y = $this->y($index);
            foreach ($this->series as $name) {
                if ($ratio = $this->ratios[$framework][$workload][$name] ?? null) {
                    yield from self::bar($name, $ratio, $x, $y, $unit);
                }
                $y += self::BAR;
            }
        }
    }

    private static function bar(string $name, float $ratio, float $x, float $y, float $unit): iterable
    {
        $length = min($ratio, self::LONGEST) * $unit;
        yield self::rectangle($x, $y, $length, self::BAR - 1, self::SERIES[$name][1]);
        if ($ratio > self::LONGEST) {
            yield self::rectangle($x + $length - 10, $y, 3, self::BAR - 1, '#fff');
        }
        $style = $name === 'poll' ? ' font-size="11" font-weight="bold"' : ' font-size="11" fill="#555"';
        yield self::text($x + $length + 4, $y + self::BAR - 2, 'start', sprintf('%.2f', $ratio), $style);
    }

    /** The top of a workload's bars. */
    private function y(int $index): int
    {
        return self::TOP + $index * (count($this->series) * self::BAR + self::GAP);
    }

    private static function rectangle(float $x, float $y, float $width, float $height, string $colour): string
    {
        return sprintf('<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>', ...func_get_args());
    }

    private static function text(float $x, float $y, string $anchor, string $text, string $attributes = ''): string
    {
        return sprintf('<text x="%.1f" y="%.1f" text-anchor="%s"%s>%s</text>', $x, $y, $anchor, $attributes, $text);
    }
}
