<?php

/**
 * A server on a framework and a free loopback port. Each process that serves prints its ID and the port as a JSON line.
 * The server ends with its standard input.
 *
 *   php app.php LOOP react|amp|workerman LOOPS-FOLDER SETTINGS
 *
 * LOOPS-FOLDER holds this project's loops. SETTINGS are the arguments of Server's constructor, as a JSON object.
 */

declare(strict_types=1);

use Poll\Bench\App\Framework;
use Poll\Bench\Quit;

require __DIR__ . '/autoload.php';

$argc === 5 || Quit::fail('usage: app.php LOOP FRAMEWORK LOOPS-FOLDER SETTINGS');
[, $loop, $name, $loops, $json] = $argv;
$settings = json_decode($json, true);
$framework = Framework::from($name);
$framework->load($loops, $settings['http']);
$framework->server($settings)->run($framework->loops()[$loop]);
