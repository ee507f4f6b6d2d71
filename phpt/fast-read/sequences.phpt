--TEST--
Fast reads: random sequences with urgent data and resets give what PHP gives, at most one call later
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('handling of urgent data and resets');
?>
--FILE--
<?php

use Poll\Tests\Twins;

require __DIR__ . '/helpers.php';
require __DIR__ . '/Twins.php';

foreach (range(1, getenv('POLL_SEEDS') ?: (getenv('VALGRIND_OPTS') ? 40 : 300)) as $seed) {
    (new Twins($seed))->run();
}
ksort(Twins::$seen);
say('seen', array_keys(Twins::$seen));
?>
--EXPECT--
seen: ["bytes one call later","closes","ends one call later","resets"]
