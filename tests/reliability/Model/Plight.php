<?php

namespace Poll\Tests\Model;

use Closure;

/** The state in which a forked child first uses what it has inherited. */
enum Plight: string
{
    case None = 'forks';
    case AtLimit = 'forks with no descriptor to spare';
    case Daemon = 'forks that close descriptors 0 and 1';

    public static function possible(): array
    {
        // valgrind keeps the limit for itself, and only pretends to lower it.
        $hasLimit = function_exists('posix_setrlimit') && !getenv('VALGRIND_OPTS') && !getenv('POLL_VALGRIND');
        return [self::None, self::None, self::Daemon, $hasLimit ? self::AtLimit : self::None];
    }

    public function impose(Closure $work): void
    {
        match ($this) {
            self::None => $work($this),
            self::AtLimit => $this->atLimit($work),
            self::Daemon => $this->asDaemon($work),
        };
    }

    private function atLimit(Closure $work): void
    {
        ['soft openfiles' => $soft, 'hard openfiles' => $hard] = posix_getrlimit();
        posix_setrlimit(POSIX_RLIMIT_NOFILE, max(array_map('intval', scandir('/dev/fd'))) + 1, $hard);
        for ($files = []; $file = @fopen('/dev/null', 'r'); $files[] = $file) {
        }
        $work($this);
        posix_setrlimit(POSIX_RLIMIT_NOFILE, $soft, $hard);
    }

    /** The model's own sockets take these numbers afterwards. */
    private function asDaemon(Closure $work): void
    {
        fclose(STDIN);
        fclose(STDOUT);
        $work($this);
        World::check(!@readlink('/dev/fd/0') && !@readlink('/dev/fd/1'), 'the extension took descriptor 0 or 1');
    }
}
