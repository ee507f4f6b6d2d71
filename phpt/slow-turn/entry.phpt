--TEST--
A slow turn is logged with the process, the time and the stack, and without arguments
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

final class Orders
{
    public function find(string $password): void
    {
        usleep(SLOW);
        usleep(SLOW);
    }
}

function handle(): void
{
    (new Orders())->find('hunter2');
}

set_error_handler(fn () => print "an error handler has run\n");
touch(ini_get('error_log'));
$took = elapsed(function () use (&$log) {
    $log = in_turn(handle(...));
});
// From PHP 8.4 on, the call that blocks has a frame too.
echo preg_replace(['/^#0 .+:9 usleep\(\)\n/m', '/^#\d+/m'], ['', '#'], $log);
sscanf($log, 'poll: process %d has blocked its loop for %d ms', $process, $milliseconds);
say('the process', $process === getmypid());
say('the time until the call returned', $milliseconds >= SLOW / 1000 && $milliseconds <= $took - SLOW / 1000);
?>
--EXPECTF--
poll: process %d has blocked its loop for %d ms
# %sentry.php:9 Orders::find()
# %sentry.php:16 handle()
# %shelpers.php:%d in_turn()
# %sentry.php:22 {closure%S}()
# %shelpers.php:%d elapsed()
# %sentry.php:%d {main}
the process: true
the time until the call returned: true
