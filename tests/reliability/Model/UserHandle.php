<?php

namespace Poll\Tests\Model;

/** Names a descriptor, and runs a random operation first. */
final class UserHandle extends \PollHandle
{
    public function __construct(public int $descriptor)
    {
    }

    protected function getFileDescriptor(): int
    {
        World::interfere();
        return $this->descriptor;
    }
}
