<?php

namespace Workerman\Events;

/** Stands in for the name of Workerman's default loop. */
final class Select
{
}
