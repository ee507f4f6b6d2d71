<?php

// Puts Workerman 4 in the place of version 5.

$workerman = getenv('POLL_WORKERMAN_4') ?: __DIR__ . '/StandIn';
$composer = current(Composer\Autoload\ClassLoader::getRegisteredLoaders());
$composer->setPsr4('Workerman\\', $workerman);
$composer->setPsr4('Workerman\\Events\\', "$workerman/Events");
