<?php

/**
 * A message server on a framework and a free loopback port. Prints its port as a JSON line, then its CPU time for each
 * line on standard input, and ends with that input.
 *
 *   php app.php LOOP react|amp|workerman CONNECTIONS TIMEOUTS LOOPS-FOLDER [CERTIFICATE]
 *
 * TIMEOUTS is 1 or 0. LOOPS-FOLDER holds this project's loops. Exit status: 1 bad usage, 3 this loop cannot run here.
 */

declare(strict_types=1);

use Poll\Bench\App\Framework;
use Poll\Bench\Quit;

require __DIR__ . '/autoload.php';

$argc >= 6 || Quit::fail('usage: app.php LOOP FRAMEWORK CONNECTIONS TIMEOUTS LOOPS-FOLDER [CERTIFICATE]');
[, $loop, $name, $connections, $timeouts, $loops] = $argv;
if ($loop === 'stream_select' && $connections > 1000) {
    Quit::skip('descriptors past FD_SETSIZE');
}
$framework = Framework::tryFrom($name) ?? Quit::fail("unknown framework $name");
$framework->load($loops);
$class = $framework->loops()[$loop];
class_exists($class) || Quit::skip("has no $class");
$backend = $loop === 'poll' && getenv('POLL_BACKEND') ? [PollBackend::from(getenv('POLL_BACKEND'))] : [];
$framework->server((bool) $timeouts, $argv[6] ?? null)->run(new $class(...$backend));
