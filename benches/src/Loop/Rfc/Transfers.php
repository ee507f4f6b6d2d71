<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Rfc;

use Closure;
use CurlMultiHandle;
use CurlPollHandle;
use Poll\Bench\Workload;
use PollContext;

final class Transfers implements Workload\Transfers
{
    public function __construct(private readonly PollContext $context)
    {
    }

    public function stepper(CurlMultiHandle $multi): Closure
    {
        $this->context->add(new CurlPollHandle($multi), \POLL_EVENT_READ);

        return function () use ($multi): void {
            $this->context->wait(1000);
            \curl_multi_exec($multi, $running);
        };
    }
}
