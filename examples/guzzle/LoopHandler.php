<?php

declare(strict_types=1);

namespace Example\Guzzle;

use CurlMultiHandle;
use CurlPollHandle;
use GuzzleHttp\Handler\CurlFactory;
use GuzzleHttp\Promise\Promise;
use GuzzleHttp\Promise\PromiseInterface;
use GuzzleHttp\Promise\Utils;
use Poll\React\PollLoop;
use Psr\Http\Message\RequestInterface;

/** A Guzzle handler whose transfers wait in the loop, beside its other work. Use then() on its promises, not wait(). */
final class LoopHandler
{
    private readonly CurlMultiHandle $multi;
    private readonly CurlPollHandle $handle;
    private readonly CurlFactory $factory;

    /** @var array<int, array{object, Promise}> Guzzle's record of each transfer and its promise, by the curl handle's id */
    private array $transfers = [];

    public function __construct(private readonly PollLoop $loop)
    {
        $this->multi = curl_multi_init();
        $this->handle = new CurlPollHandle($this->multi);
        $this->factory = new CurlFactory(50);
    }

    public function __invoke(RequestInterface $request, array $options): PromiseInterface
    {
        $transfer = $this->factory->create($request, $options);
        $id = spl_object_id($transfer->handle);
        // Guzzle's retry middleware asks for a delay, in milliseconds.
        $start = $this->loop->addTimer(($options['delay'] ?? 0) / 1000, function () use ($transfer): void {
            curl_multi_add_handle($this->multi, $transfer->handle);
        });
        $promise = new Promise(null, function () use ($id, $start): void {
            $this->loop->cancelTimer($start);
            $this->forget($id);
            $this->loop->futureTick(Utils::queue()->run(...));
        });
        // Watched only while there are transfers, so that the loop can end.
        if (!$this->transfers) {
            $this->loop->addHandle($this->handle, $this->proceed(...));
        }
        $this->transfers[$id] = [$transfer, $promise];

        return $promise;
    }

    private function proceed(): void
    {
        curl_multi_exec($this->multi, $running);
        while ($done = curl_multi_info_read($this->multi)) {
            [$transfer, $promise] = $this->forget(spl_object_id($done['handle']));
            $transfer->errno = $done['result'];
            $promise->resolve(CurlFactory::finish($this, $transfer, $this->factory));
        }
        // Guzzle's promises call their callbacks from this queue.
        Utils::queue()->run();
    }

    /** @return array{object, Promise} */
    private function forget(int $id): array
    {
        $entry = $this->transfers[$id];
        unset($this->transfers[$id]);
        curl_multi_remove_handle($this->multi, $entry[0]->handle);
        if (!$this->transfers) {
            $this->loop->removeHandle($this->handle);
        }

        return $entry;
    }
}
