<?php

declare(strict_types=1);

namespace Poll\Check;

/** The command poll-check, from its arguments to its exit status. */
final class Command
{
    private const USAGE = <<<'TEXT'
        usage: poll-check
        Says whether the application in the current directory will run on the poll extension, and exits with 1 if not.
        Run it with the PHP, the options and the environment that the application gets.

        TEXT;

    /**
     * @param array<string> $arguments
     * @param ?string $ownAutoloader that of the application which this command is installed in
     */
    public static function run(array $arguments, ?string $ownAutoloader): void
    {
        if ($arguments) {
            $asksForHelp = $arguments === ['--help'] || $arguments === ['-h'];
            \fwrite($asksForHelp ? \STDOUT : \STDERR, self::USAGE);
            exit($asksForHelp ? 0 : 2);
        }
        \error_reporting(\error_reporting() & ~\E_DEPRECATED);

        $report = new Report();
        // An exit() in the first shutdown function skips the others, one of which would run ReactPHP's loop.
        \register_shutdown_function(static fn () => exit($report->finish()));

        Runtime::describeExtension($report);
        Runtime::describeLimits($report);
        $directory = (string) \getcwd();
        try {
            $application = Application::load($directory, $ownAutoloader);
            if ($application) {
                $report->add('Application', $directory);
                (new Libraries($application, $report))->describe();
            } else {
                $report->add('Application', "none in $directory");
                $report->fail('It has no Composer autoloader.', 'Go to the application, or run "composer install".');
            }
        } catch (\Throwable $thrown) {
            $report->add('Application', "cannot be loaded from $directory");
            $report->fail($thrown->getMessage(), "See {$thrown->getFile()}, line {$thrown->getLine()}.");
        }
        $report->isComplete = true;
    }
}
