<?php

namespace Poll\Tests\Support;

use Poll\React\PollLoop;
use Poll\Revolt\PollDriver;
use Poll\Workerman\PollEvent;
use PollBackend;
use React\EventLoop\StreamSelectLoop;
use Revolt\EventLoop\Driver\StreamSelectDriver;
use Workerman\Events\Select;

/**
 * One face for the loops of ReactPHP, Revolt and Workerman. Each callback gets, and each method returns, its canceller.
 * On all three, run() returns when no callback is left, and throws what a callback throws.
 */
final class AnyLoop
{
    private const CLASSES = [
        'react' => [PollLoop::class, StreamSelectLoop::class],
        'revolt' => [PollDriver::class, StreamSelectDriver::class],
        'workerman' => [PollEvent::class, Select::class],
    ];

    /** The methods that add and remove each kind of callback. */
    private const METHODS = [
        'react' => [
            'read' => ['addReadStream', 'removeReadStream'],
            'write' => ['addWriteStream', 'removeWriteStream'],
            'signal' => ['addSignal', 'removeSignal'],
            'handle' => ['addHandle', 'removeHandle'],
            'after' => ['addTimer', 'cancelTimer'],
            'every' => ['addPeriodicTimer', 'cancelTimer'],
        ],
        'revolt' => [
            'read' => ['onReadable', 'cancel'],
            'write' => ['onWritable', 'cancel'],
            'signal' => ['onSignal', 'cancel'],
            'handle' => ['onHandle', 'cancel'],
            'after' => ['delay', 'cancel'],
            'every' => ['repeat', 'cancel'],
        ],
        'workerman' => [
            'read' => ['onReadable', 'offReadable'],
            'write' => ['onWritable', 'offWritable'],
            'signal' => ['onSignal', 'offSignal'],
            'handle' => ['onHandle', 'offHandle'],
            'after' => ['delay', 'offDelay'],
            'every' => ['repeat', 'offRepeat'],
        ],
    ];

    public readonly object $real;
    private $callbacks = 0;
    private $idle;

    /** @param string $backend one of the extension's, or "select" for the library's own stream_select() loop */
    public function __construct(public readonly string $library, $backend)
    {
        [$ours, $stock] = self::CLASSES[$library];
        $this->real = $backend === 'select' ? new $stock() : new $ours(PollBackend::from($backend));
        if ($library === 'workerman') {
            $this->real->setErrorHandler(static fn ($thrown) => throw $thrown);
            $this->idle = new \Exception('No callback is left');
        }
    }

    /** For a data provider: our loops on both backends. */
    public static function ours($libraries = ['react', 'revolt', 'workerman'])
    {
        foreach ($libraries as $library) {
            yield "$library on auto" => [$library, 'auto'];
            yield "$library on poll" => [$library, 'poll'];
        }
    }

    /** For a data provider: ours, and the stock loops that are at hand. */
    public static function all()
    {
        yield from self::ours();
        foreach (['react', 'revolt', ...(getenv('POLL_WORKERMAN') ? ['workerman'] : [])] as $library) {
            yield "$library on select" => [$library, 'select'];
        }
    }

    /** Runs code in a process of its own, with a loop of this kind in $loop. */
    public static function spawn($kind, $code, $options = [], $input = ['null'])
    {
        $prologue = '$loop = new ' . self::class . '(...' . var_export($kind, true) . ');';

        return Process::snippet($prologue . $code, $options, input: $input);
    }

    public function onReadable($stream, $callback)
    {
        return $this->add('read', $stream, $callback);
    }

    public function onWritable($stream, $callback)
    {
        return $this->add('write', $stream, $callback);
    }

    public function onSignal($signal, $callback)
    {
        return $this->add('signal', $signal, $callback);
    }

    public function after($seconds, $callback)
    {
        return $this->add('after', $seconds, $callback);
    }

    public function every($seconds, $callback)
    {
        return $this->add('every', $seconds, $callback);
    }

    /** The callback also gets the handle that the loop passed. */
    public function onHandle($handle, $callback)
    {
        return $this->add('handle', $handle, $callback);
    }

    /** As soon as the library can. It cannot be cancelled. */
    public function soon($callback)
    {
        match ($this->library) {
            'react' => $this->real->futureTick($callback),
            'revolt' => $this->real->defer(fn () => $callback() ? null : null),
            'workerman' => $this->after(0, $callback),
        };
    }

    public function run()
    {
        try {
            $this->leaveIfIdle();
            $this->real->run();
        } catch (\Exception $thrown) {
            $thrown === $this->idle || throw $thrown;
        }
    }

    private function add($kind, $subject, $callback)
    {
        [$add, $remove] = self::METHODS[$this->library][$kind];
        $isCounted = true;
        $uncount = function () use (&$isCounted) {
            $this->callbacks -= (int) $isCounted;
            $isCounted = false;
            $this->leaveIfIdle();
        };
        $listener = function (...$arguments) use ($kind, $callback, $uncount, &$cancel) {
            $kind === 'after' && $uncount();
            $cancel && ($kind === 'handle' ? $callback($cancel, end($arguments)) : $callback($cancel));
        };
        $handle = $this->real->$add($subject, $listener) ?? $subject;
        $this->callbacks++;

        return $cancel = function () use ($kind, $remove, $uncount, &$handle, &$listener, &$cancel) {
            if ($cancel) {
                $this->real->$remove($handle, ...($kind === 'signal' ? [$listener] : []));
                $handle = $listener = $cancel = null;
                $uncount();
            }
        };
    }

    /** Workerman's loops run until stop(), and then never again. So they are left by an exception. */
    private function leaveIfIdle()
    {
        if ($this->idle && !$this->callbacks) {
            $this->real->delay(0, fn () => $this->callbacks || $this->real->getTimerCount() || throw $this->idle);
        }
    }
}
