--TEST--
A context gives its memory back after a burst of watchers
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('glibc');
need_extensions('ffi');
need_no_valgrind();
try {
    FFI::cdef('void mallinfo2(void);');
} catch (FFI\Exception) {
    die('skip needs glibc 2.33');
}
?>
--INI--
ffi.enable=1
zend.enable_gc=0
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$libc = FFI::cdef('struct info { size_t counts[10]; }; struct info mallinfo2(void);');
// The bytes that are in use in mappings of their own, and on the heap. The cycle collector would keep some.
$allocated = fn () => ($info = $libc->mallinfo2())->counts[4] + $info->counts[7];

// A survivor from the burst's end holds the highest slot.
$survivors = [
    'none' => fn () => null,
    'a timer' => fn ($context) => $context->add(new TimerHandle(3_600_000), POLL_EVENT_READ),
    'a socket' => fn ($context) => watch($context, ($GLOBALS['pair'] = pair())[0]),
    'a notification' => fn ($context) => $context->add(new NotifyHandle(), POLL_EVENT_READ),
];
foreach ($survivors as $label => $survive) {
    [$context, $before] = [context(), $allocated()];
    for ($count = 0; $count < 30000; $count++) {
        $context->add(new TimerHandle(3_600_000), POLL_EVENT_READ)->getHandle()->restart();
    }
    $watchers = $context->getWatchers();
    $survive($context);
    $context->wait(0);
    $context->wait(0);
    $peak = $allocated() - $before;
    while ($watchers) {
        array_pop($watchers)->remove();
    }
    $context->wait(0);
    say($label, ['taken' => $peak > 1 << 20, 'given back' => $allocated() - $before < $peak / 50]);
}
?>
--EXPECT--
none: {"taken":true,"given back":true}
a timer: {"taken":true,"given back":true}
a socket: {"taken":true,"given back":true}
a notification: {"taken":true,"given back":true}
