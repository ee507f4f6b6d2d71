<?php

namespace Workerman\Events;

/** Stands in for Workerman 4's interface, unless POLL_WORKERMAN_4 names a checkout. */
interface EventInterface
{
    public const EV_READ = 1;
    public const EV_WRITE = 2;
    public const EV_EXCEPT = 3;
    public const EV_SIGNAL = 4;
    public const EV_TIMER = 8;
    public const EV_TIMER_ONCE = 16;

    public function add($fd, $flag, $func, $args = []);

    public function del($fd, $flag);

    public function clearAllTimer();

    public function loop();

    public function destroy();

    public function getTimerCount();
}
