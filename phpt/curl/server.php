<?php

// A slow HTTP server on loopback. It prints its address, and ends when its input is readable.
//   /slow/MILLISECONDS/TEXT   the head after that delay, and the text after as long again
//   /held                     "held", once /release has been asked for
//   /redirect/PATH            closes the connection, and sends the client to /PATH
//   /pieces/LENGTH            a body in three pieces of that length
//   /count                    reads the body, slowly at first, and answers with its length

$options = stream_context_create(['socket' => ['backlog' => 512]]);
$listener = stream_socket_server('tcp://127.0.0.1:0', context: $options);
echo stream_socket_get_name($listener, false), "\n";

$head = fn (string $body, string $more = '', string $status = '200 OK')
    => "HTTP/1.1 $status\r\n{$more}Content-Length: " . strlen($body) . "\r\n\r\n";
$clients = $held = $due = [];
$released = false;

while (true) {
    sort($due);
    while ($due && $due[0][0] <= hrtime(true)) {
        [, $client, $bytes] = array_shift($due);
        is_resource($client) && @fwrite($client, $bytes);
    }
    $readable = [STDIN, $listener, ...$clients];
    stream_select($readable, $none, $none, 0, $due ? max(0, intdiv($due[0][0] - hrtime(true), 1000)) : 60_000_000);
    foreach ($readable as $client) {
        if ($client === STDIN) {
            exit;
        }
        if ($client === $listener) {
            while ($client = @stream_socket_accept($listener, 0)) {
                $clients[(int) $client] = $client;
            }
            continue;
        }
        $request = @stream_get_line($client, 8192, "\r\n\r\n");
        $path = explode('/', explode(' ', $request ?: '')[1] ?? '/', 3);
        if ($path[1] === 'slow') {
            [$delay, $text] = explode('/', $path[2]);
            $due[] = [hrtime(true) + $delay * 1_000_000, $client, $head($text)];
            $due[] = [hrtime(true) + $delay * 2_000_000 + 1, $client, $text];
        } elseif ($path[1] === 'held') {
            $held[] = $client;
        } elseif ($path[1] === 'pieces') {
            $piece = str_repeat('x', (int) $path[2]);
            foreach ([$head(str_repeat($piece, 3)) . $piece, $piece, $piece] as $index => $bytes) {
                $due[] = [hrtime(true) + $index * 50_000_000, $client, $bytes];
            }
        } elseif ($path[1] === 'count') {
            usleep(100_000);
            preg_match('/Content-Length: (\d+)/', $request, $match);
            $length = (string) strlen(stream_get_contents($client, (int) $match[1]));
            fwrite($client, $head($length) . $length);
        } else {
            $released = $released || $path[1] === 'release';
            $location = $path[1] === 'redirect' ? "Location: /$path[2]\r\n" : '';
            @fwrite($client, $head('', "{$location}Connection: close\r\n", $location ? '302 Found' : '200 OK'));
            unset($clients[(int) $client]);
            fclose($client);
        }
        while ($released && $held) {
            $due[] = [0, array_pop($held), $head('held') . 'held'];
        }
    }
}
