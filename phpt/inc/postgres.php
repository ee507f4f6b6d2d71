<?php

/**
 * Forks enough of a PostgreSQL for libpq: it lets anyone in, and completes every query. The query "notify" also brings
 * a notification, "hang up" ends the connection, and "stop" the server. Returns the connection string.
 */
function start_postgres(): string
{
    $listener = stream_socket_server('tcp://127.0.0.1:0');
    $port = explode(':', stream_socket_get_name($listener, false))[1];
    [$lifeline, $held] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
    if (pcntl_fork() !== 0) {
        // The server ends with this script.
        $GLOBALS['lifelines'][] = $held;
        return "host=127.0.0.1 port=$port sslmode=disable gssencmode=disable";
    }
    array_map('fclose', [STDOUT, STDERR, $held, ...$GLOBALS['lifelines'] ?? []]);
    $message = fn (string $type, string $body) => $type . pack('N', 4 + strlen($body)) . $body;
    for ($open = [$lifeline, $listener]; ($ready = $open) && stream_select($ready, $none, $none, null);) {
        foreach ($ready as $key => $stream) {
            if ($stream === $listener) {
                fread($open[] = $client = stream_socket_accept($listener), 1000);
                $version = $message('S', "server_version\x0015.0\0");
                fwrite($client, $message('R', pack('N', 0)) . $version . $message('Z', 'I'));
            } elseif ($stream === $lifeline || str_contains($query = fread($stream, 1000), 'stop')) {
                // An exit would close the connections that the parent had at the fork.
                fclose($listener);
                posix_kill(getmypid(), SIGKILL);
            } elseif (!str_starts_with($query, 'Q') || str_contains($query, 'hang up')) {
                fclose($stream);
                unset($open[$key]);
            } else {
                $notification = str_contains($query, 'notify') ? $message('A', pack('N', 7) . "jobs\0\0") : '';
                fwrite($stream, $message('C', "SELECT 0\0") . $notification . $message('Z', 'I'));
            }
        }
    }
}
