<?php

declare(strict_types=1);

namespace Poll\Bench\Workload;

use Closure;
use CurlHandle;
use CurlMultiHandle;
use Poll\Bench\Loop;
use Poll\Bench\Quit;
use Poll\Bench\Tally;

/** Idle HTTP downloads and one that trickles. This process is their server too. One operation is one chunk. */
final class CurlWorkload
{
    private const CHUNK_LENGTH = 64;
    private const OPENING_AT_ONCE = 250;
    private const PATIENCE_SECONDS = 60;

    /** Keeps the server's ends open. */
    private static array $served = [];

    public static function setUp(Loop $loop, int $idle): Workload
    {
        extension_loaded('curl') || Quit::skip('has no ext-curl');
        $multi = curl_multi_init();
        $step = $loop->transfers()->stepper($multi);
        $options = stream_context_create(['socket' => ['backlog' => self::OPENING_AT_ONCE, 'tcp_nodelay' => true]]);
        $listener = stream_socket_server('tcp://127.0.0.1:0', context: $options);
        while (($left = $idle + 1 - count(self::$served)) > 0) {
            self::open(min($left, self::OPENING_AT_ONCE), $multi, $listener, $step);
        }
        [$trickling, $chunk] = [self::$served[intdiv($idle, 2)], str_repeat('c', self::CHUNK_LENGTH)];

        return new Workload(
            static function (int $ops) use ($trickling, $chunk, $step): void {
                for ($i = 0; $i < $ops; ++$i) {
                    \fwrite($trickling, $chunk);
                    $step();
                }
            },
            verify: static fn (int $ops): ?int => Tally::$sum === $ops * self::CHUNK_LENGTH ? $ops : null,
            warmUpOps: 10,
        );
    }

    /**
     * Adds transfers, and returns when each has had the first byte of its body.
     *
     * @param resource $listener
     */
    private static function open(int $count, CurlMultiHandle $multi, $listener, Closure $step): void
    {
        for ($i = 0; $i < $count; ++$i) {
            curl_multi_add_handle($multi, self::transfer(stream_socket_get_name($listener, false)));
        }
        Tally::$sum = 0;
        for ($end = time() + self::PATIENCE_SECONDS; Tally::$sum < $count;) {
            time() < $end || Quit::fail('only ' . Tally::$sum . " of $count transfers began");
            $step();
            while ($socket = @stream_socket_accept($listener, 0)) {
                fwrite(self::$served[] = $socket, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n.");
            }
        }
    }

    private static function transfer(string $address): CurlHandle
    {
        $transfer = curl_init("http://$address/");
        curl_setopt_array($transfer, [
            CURLOPT_PROXY => '',
            CURLOPT_WRITEFUNCTION => static function (CurlHandle $transfer, string $bytes): int {
                Tally::$sum += \strlen($bytes);

                return \strlen($bytes);
            },
        ]);

        return $transfer;
    }
}
