<?php

// For auto_prepend_file: each process says at its end which loop it ran on.

register_shutdown_function(function () {
    $loop = match (true) {
        class_exists('Workerman\Worker', false) => Workerman\Worker::$globalEvent,
        class_exists('React\EventLoop\Loop', false) => React\EventLoop\Loop::get(),
        class_exists('Revolt\EventLoop', false) => Revolt\EventLoop::getDriver(),
        class_exists('Amp\Loop', false) => Amp\Loop::get(),
        default => null,
    };
    $loop && print "\nran on " . $loop::class . "\n";
});
