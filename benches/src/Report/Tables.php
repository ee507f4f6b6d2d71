<?php

declare(strict_types=1);

namespace Poll\Bench\Report;

/** Markdown tables, filled a cell at a time. */
final class Tables
{
    /** @var array<string, array<string, array<string, string>>> by title, row and column */
    private array $cells = [];

    /** @param list<string> $columns in order; a table shows those that it uses */
    public function __construct(private readonly array $columns)
    {
    }

    public function set(string $title, string $row, string $column, string|float $value): void
    {
        $this->cells[$title][$row][$column] = is_string($value) ? $value : number_format($value);
    }

    public function markdown(): string
    {
        $text = '';
        foreach ($this->cells as $title => $rows) {
            $columns = array_intersect($this->columns, array_keys(array_merge(...array_values($rows))));
            $text .= "$title:\n\n" . self::line('Row', $columns) . '|---' . str_repeat('|--:', count($columns)) . "|\n";
            foreach ($rows as $label => $row) {
                $text .= self::line($label, array_map(static fn (string $key): string => $row[$key] ?? '-', $columns));
            }
            $text .= "\n";
        }

        return $text;
    }

    private static function line(string $label, array $cells): string
    {
        return '| ' . implode(' | ', [$label, ...$cells]) . " |\n";
    }
}
