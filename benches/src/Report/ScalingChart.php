<?php

declare(strict_types=1);

namespace Poll\Bench\Report;

/** Cost against idle connections, on logarithmic axes. */
final class ScalingChart
{
    private const LEFT = 60;
    private const RIGHT = 590;
    private const TOP = 45;
    private const BOTTOM = 350;
    private const COLOURS = ['#d55e00', '#0072b2', '#009e73', '#cc79a7', '#e6b000', '#56b4e9', '#555', '#999', '#000'];

    /** @var list<int> */
    private readonly array $sizes;

    /** @var list<float> */
    private readonly array $ticks;

    /** @param array<string, array<int, float>> $lines microseconds by contender and number of idle connections */
    public function __construct(private readonly array $lines)
    {
        $this->sizes = array_keys(array_replace(...array_values($lines)));
        $costs = array_merge(...array_values($lines));
        $exponents = range(floor(log(min($costs), 2)), floor(log(max($costs), 2)) + 1);
        $this->ticks = array_map(static fn (float $exponent): float => 2 ** $exponent, $exponents);
    }

    public function svg(): string
    {
        return Svg::document(400, [
            Svg::text(self::LEFT, 25, 'start', 'CPU microseconds per echo (lower is better; logarithmic axes)'),
            Svg::text((self::LEFT + self::RIGHT) / 2, 390, 'middle', 'idle connections'),
            ...$this->axes(),
            // The first line is drawn last, on top.
            ...array_reverse(array_map($this->line(...), array_keys($this->lines), range(0, count($this->lines) - 1))),
        ]);
    }

    private function axes(): iterable
    {
        foreach ($this->ticks as $cost) {
            yield sprintf('<path d="M%d %.1fH%d" stroke="#ddd"/>', self::LEFT, $this->y($cost), self::RIGHT);
            yield Svg::text(self::LEFT - 10, $this->y($cost) + 4, 'end', (string) $cost);
        }
        foreach ($this->sizes as $size) {
            yield Svg::text($this->x($size), self::BOTTOM + 20, 'middle', number_format($size));
        }
    }

    private function line(string $name, int $index): string
    {
        $points = [];
        foreach ($this->lines[$name] as $size => $cost) {
            $points[] = sprintf('%.1f %.1f', $this->x($size), $this->y($cost));
        }
        $legend = self::TOP + 22 * $index;

        return sprintf(
            '<path d="M%s M%d %dh24" fill="none" stroke="%s" stroke-width="%d"/>',
            implode(' ', $points),
            self::RIGHT + 16,
            $legend,
            self::COLOURS[$index],
            $index === 0 ? 3 : 2,
        ) . Svg::text(self::RIGHT + 46, $legend + 4, 'start', $name);
    }

    private function x(int $size): float
    {
        return self::LEFT + (self::RIGHT - self::LEFT) * log1p($size) / log1p(max($this->sizes));
    }

    private function y(float $cost): float
    {
        return self::BOTTOM - (self::BOTTOM - self::TOP) * log($cost / $this->ticks[0], 2) / (count($this->ticks) - 1);
    }
}
