<?php

// usage: calls.php GROUP [watched]
// Calls a group of the functions that the extension wraps, rightly and wrongly, and prints all that comes of it.
// It needs the extension only to have the streams, sockets and multi handles watched.

// phpcs:disable PSR1.Files.SideEffects
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';
require __DIR__ . '/../inc/postgres.php';

function watched(mixed $subject): mixed
{
    static $context;
    if (isset($GLOBALS['argv'][2])) {
        $context ??= context();
        $context->add(match (true) {
            $subject instanceof Socket => new SocketPollHandle($subject),
            $subject instanceof CurlMultiHandle => new CurlPollHandle($subject),
            default => new StreamPollHandle($subject),
        }, POLL_EVENT_READ);
        $context->wait(0);
    }
    return $subject;
}

function see(string $label, Closure $call): void
{
    try {
        $seen = [$call()];
        array_walk_recursive($seen, fn (&$it) => $it = is_scalar($it) ? $it : get_debug_type($it));
    } catch (Throwable $thrown) {
        $seen = [$thrown::class, $thrown->getMessage(), array_column($thrown->getTrace(), 'function')];
    }
    say($label, $seen);
}

/** Calls it with too few and too many arguments, and with a wrong value in each place of a right call. */
function misuse(string $function, Closure $rightArguments): void
{
    $call = fn (array $arguments) => fn () => $function(...$arguments);
    $closed = tmpfile();
    fclose($closed);
    see("$function()", $call([]));
    see("$function(too many)", $call(array_pad($rightArguments(), 9, null)));
    see("$function(unknown name)", $call([...$rightArguments(), 'unknown' => 1]));
    foreach (array_keys($rightArguments()) as $place) {
        foreach ([new stdClass(), $closed] as $wrong) {
            $arguments = array_replace($rightArguments(), [$place => $wrong]);
            see("$function($place: " . get_debug_type($wrong) . ')', $call($arguments));
        }
    }
    $names = array_column((new ReflectionFunction($function))->getParameters(), 'name');
    $arguments = $rightArguments();
    $named = array_combine(array_slice($names, 0, count($arguments)), $arguments);
    see("$function(by name)", $call(array_reverse($named)));
}

/** A listener, and its address. */
function listener(): array
{
    return [$listener = stream_socket_server('tcp://127.0.0.1:0'), 'tcp://' . stream_socket_get_name($listener, false)];
}

/** A non-blocking TCP connection in which these bytes wait, and its other end. */
function connection(string $bytes, bool $isPersistent = false): array
{
    [$listener, $address] = listener();
    $GLOBALS['kept'][] = $listener;
    $flags = STREAM_CLIENT_CONNECT | ($isPersistent ? STREAM_CLIENT_PERSISTENT : 0);
    $near = stream_socket_client($address, flags: $flags);
    fwrite($GLOBALS['kept'][] = $far = stream_socket_accept($listener), $bytes);
    $bytes === '' || stream_socket_recvfrom($near, 1, STREAM_PEEK);
    stream_set_blocking($near, false);
    stream_set_read_buffer($near, 0);
    return [watched($near), $far, $address];
}

function call_streams(): void
{
    foreach (['plain' => false, 'persistent' => true] as $kind => $isPersistent) {
        $stream = fn (string $bytes = "one\ntwo\nhalf") => connection($bytes, $isPersistent)[0];
        misuse('stream_get_contents', fn () => [$stream(), 5, -1]);
        foreach ([[], [null], [0], [3], ['3'], [99], [-1], [-2], [99, 2], [1 << 25]] as $rest) {
            see("$kind contents", fn () => [
                stream_get_contents($it = $stream(), ...$rest),
                ftell($it),
                fread($it, 99),
            ]);
        }
        see("$kind, nothing to read", fn () => [stream_get_contents($it = $stream(''), 9), feof($it)]);
        misuse('stream_get_line', fn () => [$stream(), 99, "\n"]);
        see("$kind lines", function () use ($isPersistent) {
            [$near, $far] = connection("one\ntwo\nhalf", $isPersistent);
            $lines = array_map(fn () => stream_get_line($near, 99, "\n"), range(1, 4));
            $read = [$near];
            $lines[] = stream_select($read, $none, $none, 0);
            fclose($far);
            stream_set_blocking($near, true);
            return [$lines, stream_get_line($near, 0, "\n"), stream_get_line($near, 0), feof($near)];
        });
        misuse('stream_select', fn () => [[$stream()], null, null, 0, 0]);
        misuse('stream_socket_enable_crypto', fn () => [$stream(), false, null, null]);
        see("$kind crypto, no method", fn () => stream_socket_enable_crypto($stream(), true));
        see("$kind crypto, no session", fn () => stream_socket_enable_crypto($stream(''), true, 1, $stream()));
    }
    see('a persistent stream outlives its resource', function () {
        [$near, $far, $address] = connection('first', true);
        $seen = [stream_get_contents($near, 99)];
        unset($near);
        fwrite($far, 'second');
        $read = [$near = stream_socket_client($address, flags: STREAM_CLIENT_CONNECT | STREAM_CLIENT_PERSISTENT)];
        $count = stream_select($read, $none, $none, 20);
        return [$seen, $count, stream_get_contents($near, 99), fclose($near), fread($far, 1)];
    });
    $awaited = function () {
        [$listener, $address] = listener();
        $GLOBALS['kept'][] = stream_socket_client($address);
        return watched($listener);
    };
    misuse('stream_socket_accept', fn () => [$awaited(), 5.0]);
    see('accepted', fn () => [
        stream_socket_accept($it = $awaited(), 5, $peer),
        strtok($peer, ':'),
        stream_socket_accept($it, 0),
    ]);
    see('no listener', fn () => [stream_socket_accept(connection('x')[0], 0), stream_socket_accept(tmpfile(), 0)]);
}

function call_sockets(): void
{
    $socket = function () {
        socket_create_pair(AF_UNIX, SOCK_STREAM, 0, $pair);
        return watched(($GLOBALS['kept'][] = $pair)[0]);
    };
    $imported = fn (bool $isPersistent) => socket_import_stream(connection('x', $isPersistent)[0]);
    misuse('socket_select', fn () => [null, [$socket()], null, 0, 0]);
    foreach (['socket_close', 'socket_export_stream'] as $function) {
        misuse($function, fn () => [$socket()]);
        foreach ([$socket(), $imported(false), $imported(true)] as $it) {
            see($function, fn () => [$function($it)]);
            see('again', fn () => [$function($it)]);
            see('and then', fn () => socket_write($it, 'x'));
        }
    }
    see('exported and closed', fn () => [$stream = socket_export_stream($it = $socket()), socket_close($it), $stream]);
    $bound = fn () => socket_bind($it = socket_create(AF_INET, SOCK_STREAM, 0), '127.0.0.1') ? $it : null;
    $awaited = function () use ($bound) {
        socket_listen($listener = $bound());
        socket_getsockname($listener, $host, $port);
        $GLOBALS['kept'][] = stream_socket_client("tcp://$host:$port");
        return watched($listener);
    };
    misuse('socket_listen', fn () => [$bound(), 5]);
    see('listening twice', fn () => [socket_listen($it = $bound()), socket_listen($it, -1)]);
    see('connected', fn () => [socket_listen($it = $socket()), socket_accept($it), socket_last_error($it)]);
    misuse('socket_accept', fn () => [$awaited()]);
    see('none left', fn () => [
        socket_accept($it = $awaited()),
        socket_set_nonblock($it),
        socket_accept($it),
        socket_last_error(),
    ]);
}

function call_pgsql(): void
{
    $server = start_postgres();
    misuse('pg_pconnect', fn () => [$server, 0]);
    see('refused', fn () => pg_pconnect('unknown=option'));
    $answers = function ($socket, $connection) {
        pg_send_query($connection, 'notify');
        $read = [$socket];
        $count = stream_select($read, $none, $none, 20);
        while (pg_get_result($connection));
        return [$count, pg_get_notify($connection)];
    };
    foreach (['pg_connect' => PGSQL_CONNECT_FORCE_NEW, 'pg_pconnect' => 0] as $connect => $flags) {
        misuse('pg_socket', fn () => [$connect($server, $flags)]);
        misuse('pg_close', fn () => [$connect($server, $flags)]);
        $socket = watched(pg_socket($connection = $connect($server, $flags)));
        see($connect, fn () => [$answers($socket, $connection), stream_get_meta_data($socket), fclose($socket)]);
        see('closed twice', fn () => [pg_close($connection), pg_close($connection)]);
        see('socket of a closed one', fn () => pg_socket($connection));
    }
    $socket = watched(pg_socket(pg_pconnect($server)));
    see('persistent, freed', fn () => $answers($socket, pg_pconnect($server)));
    pg_close($connection = pg_pconnect($server));
    see('persistent, closed', fn () => $answers($socket, pg_pconnect($server)));
    see('the default is closed', fn () => [pg_close(), $answers($socket, pg_pconnect($server))]);
}

function call_curl(): void
{
    $multi = fn () => watched(curl_multi_init());
    $url = 'file://' . __FILE__;
    $busy = fn () => [$it = $multi(), add_transfer($it, $url)];
    misuse('curl_multi_exec', fn () => [$busy()[0], 0]);
    misuse('curl_multi_add_handle', fn () => [$multi(), curl_init()]);
    misuse('curl_multi_remove_handle', $busy);
    misuse('curl_multi_select', fn () => [$multi(), 0.0]);
    misuse('curl_multi_info_read', fn () => [$multi(), 0]);
    misuse('curl_multi_setopt', fn () => [$multi(), CURLMOPT_MAXCONNECTS, 5]);
    misuse('curl_multi_close', fn () => [$busy()[0]]);
    misuse('curl_pause', fn () => [curl_init(), CURLPAUSE_CONT]);
    see('added twice', fn () => [curl_multi_add_handle(...$both = $busy()), curl_multi_errno($both[0])]);
    see('never added', fn () => [curl_multi_remove_handle($it = $multi(), curl_init()), curl_multi_errno($it)]);
    see('unknown option', fn () => curl_multi_setopt($multi(), -1, 1));
    see('transfers', function () use ($busy) {
        [$multi, $transfer] = $busy();
        add_transfer($multi, 'file:///no/such/file');
        for ($running = 1; $running; $code = curl_multi_exec($multi, $running));
        $results = [
            curl_multi_info_read($multi, $left),
            $left,
            curl_multi_info_read($multi),
            curl_multi_info_read($multi),
        ];
        return [$code, curl_multi_errno($multi), $results, md5(curl_multi_getcontent($transfer))];
    });
}

function call_processes(): void
{
    misuse('proc_open', fn () => [['true'], [], null, null, null, null]);
    see('output', fn () => [
        $it = proc_open('echo x; exit 3', [1 => ['pipe', 'w']], $pipes),
        fgets(watched($pipes[1])),
        proc_close($it),
    ]);
    see('signals', fn () => proc_close(proc_open(['grep', '^Sig[BI]', '/proc/self/status'], [2 => ['null']], $pipes)));
    see('wrong descriptor', fn () => proc_open('true', [['unknown']], $pipes));
    see('persistent stream', fn () => proc_close(proc_open(['head', '-n1'], [connection("line\n", true)[0]], $pipes)));
    if (extension_loaded('posix')) {
        misuse('posix_setrlimit', fn () => [POSIX_RLIMIT_CORE, 0, 0]);
        see('limits', fn () => [
            posix_setrlimit(-1, 0, 0),
            posix_setrlimit(POSIX_RLIMIT_NOFILE, 200, 300),
            posix_getrlimit(),
        ]);
    }
}

"call_$argv[1]"();
