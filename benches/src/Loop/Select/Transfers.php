<?php

declare(strict_types=1);

namespace Poll\Bench\Loop\Select;

use Closure;
use CurlMultiHandle;
use Poll\Bench\Workload;

final class Transfers implements Workload\Transfers
{
    public function stepper(CurlMultiHandle $multi): Closure
    {
        return static function () use ($multi): void {
            \curl_multi_select($multi, 1.0);
            \curl_multi_exec($multi, $running);
        };
    }
}
