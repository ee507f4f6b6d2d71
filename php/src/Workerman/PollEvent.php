<?php

declare(strict_types=1);

namespace Poll\Workerman;

use Workerman\Events\EventInterface;

/** The event loop of Workerman 5 on the poll extension. */
final class PollEvent extends WorkerLoop implements EventInterface
{
}
