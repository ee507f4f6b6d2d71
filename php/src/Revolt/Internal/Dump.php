<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

use Poll\Internal\Describe;
use Revolt\EventLoop\CallbackType;

/**
 * Says what a driver is waiting for. It changes nothing.
 *
 * @internal
 */
final class Dump
{
    public static function type(Callback $callback): CallbackType
    {
        return match ($callback->kind) {
            Callback::READABLE, Callback::HANDLE => CallbackType::Readable,
            Callback::WRITABLE => CallbackType::Writable,
            Callback::SIGNAL => CallbackType::Signal,
            Callback::DEFER => CallbackType::Defer,
            Callback::DELAY => CallbackType::Delay,
            default => CallbackType::Repeat,
        };
    }

    /** @return array<string, mixed> Revolt's three entries, and then ours */
    public static function callback(Callback $callback): array
    {
        $subject = $callback->subject;
        $isEnabled = $callback->enabled === true;

        return [
            'type' => self::type($callback),
            'enabled' => $isEnabled,
            'referenced' => $callback->referenced === 1,
            'keepsRunning' => $isEnabled && $callback->referenced === 1,
            'waitsFor' => match ($callback->kind) {
                Callback::READABLE, Callback::WRITABLE => \str_starts_with(\gettype($subject), 'resource')
                    ? Describe::stream($subject)
                    : \get_debug_type($subject),
                Callback::SIGNAL => "signal $subject",
                Callback::HANDLE => $subject,
                Callback::DEFER => 'the next tick',
                default => \sprintf('%g s', (float) $subject / 1e9)
                    . ($isEnabled ? \sprintf(', %.3F s left', \max(0, $callback->deadline - \hrtime(true)) / 1e9) : ''),
            },
            'callback' => Describe::callback($callback->closure),
        ];
    }

    /**
     * The stack of each suspended fiber that has a suspension, after an empty line.
     *
     * @param \WeakMap<\Fiber, \WeakReference<FiberSuspension>> $suspensions
     */
    public static function fibers(\WeakMap $suspensions): string
    {
        $text = '';
        foreach ($suspensions as $fiber => $reference) {
            if ($reference->get() === null || !$fiber->isSuspended()) {
                continue;
            }
            /** @var list<array{file?: string, line?: int, class?: string, type?: string, function: string}> $trace */
            $trace = (new \ReflectionFiber($fiber))->getTrace(\DEBUG_BACKTRACE_IGNORE_ARGS);
            $text .= "\n";
            foreach ($trace as $depth => $frame) {
                $place = isset($frame['file'], $frame['line']) ? "{$frame['file']}:{$frame['line']} " : '';
                $function = ($frame['class'] ?? '') . ($frame['type'] ?? '') . $frame['function'];
                $text .= "\n#$depth $place$function()";
            }
        }

        return $text;
    }
}
