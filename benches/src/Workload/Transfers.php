<?php

declare(strict_types=1);

namespace Poll\Bench\Workload;

use Closure;
use CurlMultiHandle;

/** One way to wait for a curl multi handle. */
interface Transfers
{
    /** The closure waits until the multi handle has something to do, and calls curl_multi_exec(). */
    public function stepper(CurlMultiHandle $multi): Closure;
}
