<?php

// Framework X answers a request with its path. X_LISTEN has the address.

use React\Http\Message\Response;

require 'vendor/autoload.php';

$app = new FrameworkX\App();
$app->get('/{name}', fn ($request) => Response::plaintext($request->getAttribute('name')));
$app->run();
