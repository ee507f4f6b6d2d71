<?php

// Prints its address, agrees to all that one SMTP client asks, and prints what it was sent.

$listener = stream_socket_server('tcp://127.0.0.1:0');
echo stream_socket_get_name($listener, false), "\n";
$client = stream_socket_accept($listener, 150);
fwrite($client, "220 localhost\r\n");
for ($isInMessage = false; $line = fgets($client); print $line) {
    $isInMessage = $isInMessage && $line !== ".\r\n";
    if (!$isInMessage) {
        $isInMessage = $line === "DATA\r\n";
        fwrite($client, (["DATA\r\n" => '354', "QUIT\r\n" => '221'][$line] ?? '250') . " ok\r\n");
    }
}
