<?php

namespace Poll\Tests\Model;

final class RegularFile extends Source
{
    private $stream;

    public function __construct()
    {
        $this->handle = new \StreamPollHandle($this->stream = fopen(__FILE__, 'r'));
    }

    public function kind(): string
    {
        return 'regular file';
    }

    public function interests(): array
    {
        return [POLL_EVENT_READ, POLL_EVENT_WRITE, POLL_EVENT_READ | POLL_EVENT_WRITE];
    }

    public function isRefusedBy(Loop $loop): bool
    {
        return $loop->isEpoll && !$loop->hasRfcNames;
    }

    public function isShareable(): bool
    {
        return true;
    }

    public function readiness(Watch $watch, array $period): array
    {
        return [POLL_EVENT_READ | POLL_EVENT_WRITE, POLL_EVENT_READ | POLL_EVENT_WRITE];
    }

    public function dispose(): void
    {
        $this->closed();
        fclose($this->stream);
    }
}
