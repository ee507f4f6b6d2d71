<?php

namespace Workerman\Events;

/** Stands in for Workerman 5's interface, which Debian does not package. A test compares the two where it can. */
interface EventInterface
{
    public function run(): void;

    public function stop(): void;

    public function setErrorHandler(callable $errorHandler): void;

    public function onReadable($stream, callable $func): void;

    public function onWritable($stream, callable $func): void;

    public function onSignal(int $signal, callable $func): void;

    public function offReadable($stream): bool;

    public function offWritable($stream): bool;

    public function offSignal(int $signal): bool;

    public function delay(float $delay, callable $func, array $args = []): int;

    public function repeat(float $interval, callable $func, array $args = []): int;

    public function offDelay(int $timerId): bool;

    public function offRepeat(int $timerId): bool;

    public function getTimerCount(): int;

    public function deleteAllTimer(): void;
}
