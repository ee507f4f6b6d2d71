<?php

declare(strict_types=1);

namespace Poll\Check;

/** Prints the findings as they come, and remembers whether any was a failure. */
final class Report
{
    public bool $isComplete = false;
    private bool $hasFailed = false;

    /** An empty subject continues the finding before. */
    public function add(string $subject, string $text): void
    {
        // Paths and settings may hold control characters, which must not forge a line.
        echo \addcslashes(\str_pad("$subject ", 14) . $text, "\0..\37\177"), "\n";
    }

    public function fail(string $cause, string $remedy): void
    {
        $this->add('', "Why: $cause");
        $this->add('', "What to do: $remedy");
        $this->hasFailed = true;
    }

    /** Returns the exit status. */
    public function finish(): int
    {
        if (!$this->isComplete) {
            $this->add('Application', 'ended the check');
            $this->fail(\error_get_last()['message'] ?? 'It called exit().', 'See that the application starts.');
        }

        return (int) $this->hasFailed;
    }
}
