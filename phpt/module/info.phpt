--TEST--
php --ri poll shows the version, the backends, the default one and the descriptor limits
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_extensions('posix');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/process.php';

posix_setrlimit(POSIX_RLIMIT_NOFILE, 77, 99);
[$process, , $output] = start_php('--ri', 'poll');
preg_match_all('/^(.+) => (.+)$/m', stream_get_contents($output), $cells);
$rows = array_combine($cells[1], $cells[2]);
say('exit code', proc_close($process));

preg_match('/^version = "(.+)"$/m', file_get_contents(__DIR__ . '/../../Cargo.toml'), $crate);
say("the crate's version", [$rows['Version'], phpversion('poll')] === [$crate[1], $crate[1]]);
say('the default is what Auto gives', $rows['Default backend'] === (new PollContext())->getBackend()->value);
say('descriptor limits', [$rows['Descriptor limit'], $rows['Hard descriptor limit']]);

$listed = explode(', ', $rows['Available backends']);
foreach (array_slice(PollBackend::cases(), 1) as $backend) {
    try {
        new PollContext($backend);
        in_array($backend->value, $listed) or print "$backend->value opens but is not listed\n";
    } catch (PollException) {
        in_array($backend->value, $listed) and print "$backend->value is listed but does not open\n";
    }
}
?>
--EXPECT--
exit code: 0
the crate's version: true
the default is what Auto gives: true
descriptor limits: ["77","99"]
