<?php

// The cases of scaling.php for the three loops.

use Poll\React\PollLoop;
use Poll\Revolt\PollDriver;
use Poll\Workerman\PollEvent;

require 'vendor/autoload.php';

// Each loop's methods to add and remove a reader, a timer and a handle.
$methods = [
    PollLoop::class => ['addReadStream', 'removeReadStream', 'addTimer', 'cancelTimer', 'addHandle', 'removeHandle'],
    PollDriver::class => ['onReadable', 'cancel', 'delay', 'cancel', 'onHandle', 'cancel'],
    PollEvent::class => ['onReadable', 'offReadable', 'delay', 'offDelay', 'onHandle', 'offHandle'],
];
$kinds = [
    'files' => fn (int $size) => array_map(fn () => fopen(__FILE__, 'r'), range(1, $size)),
    'sockets' => fn (int $size) => array_merge(...array_map(fn () => pair(), range(1, $size / 2))),
];

$cases = [];
foreach ($methods as $class => $names) {
    foreach ($kinds as $kind => $open) {
        $name = basename(strtr($class, '\\', '/')) . " with $kind";
        $cases[$name] = function (int $size, Closure $step) use ($class, $names, $open) {
            [$loop, $streams, $nothing] = [new $class(), $open($size), fn () => null];
            [$addReader, $removeReader, $addTimer, $cancelTimer, $addHandle, $removeHandle]
                = array_map(fn ($name) => [$loop, $name], $names);
            $turn = fn () => [$addTimer(0, fn () => $loop->stop()), $loop->run()];
            $add = fn ($stream) => $addReader($stream, $nothing) ?? $stream;
            $watch = fn () => $addHandle($handle = new TimerHandle(3_600_000), $nothing) ?? $handle;

            $readers = $step('add', fn () => [array_map($add, $streams), $turn()])[0];
            $step('cancel new timers', fn () => array_map(fn () => $cancelTimer($addTimer(9, $nothing)), $streams));
            $step('fire timers', fn () => [array_map(fn () => $addTimer(0, $nothing), $streams), $turn()]);
            $handles = $step('add handles', fn () => [array_map($watch, $streams), $turn()])[0];
            $step('dump', fn () => dump($loop));
            $step('remove handles', fn () => [array_map($removeHandle, $handles), $turn()]);
            $step('remove', fn () => [array_map($removeReader, $readers), $turn()]);
        };
    }
}
return $cases;
