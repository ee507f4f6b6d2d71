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

    /**
     * Callbacks of one place and state share an entry, which shows the first and counts them.
     *
     * @return array<string, array<string, mixed>> by callback identifier: Revolt's three fields, and then ours
     */
    public static function callbacks(Agenda $agenda): array
    {
        [$entries, $firstIds] = [[], []];
        foreach ($agenda->callbacks as $id => $callback) {
            [$place, $isEnabled] = [Describe::callback($callback->closure), $callback->enabled === true];
            $first = $firstIds["$callback->kind $callback->referenced $isEnabled $place"] ??= $id;
            if ($first !== $id) {
                $entries[$first]['count'] = ($entries[$first]['count'] ?? 1) + 1;
                continue;
            }
            $left = $callback->kind >= Callback::DELAY ? $agenda->core->queue->getSecondsLeft($callback->key) : null;
            $entries[$id] = [
                'type' => self::type($callback),
                'enabled' => $isEnabled,
                'referenced' => $callback->referenced === 1,
                'keepsRunning' => $isEnabled && $callback->referenced === 1,
                'waitsFor' => match ($callback->kind) {
                    Callback::READABLE, Callback::WRITABLE => Describe::subject($callback->subject),
                    Callback::SIGNAL => $callback->key,
                    Callback::HANDLE => $callback->subject,
                    Callback::DEFER => 'the next tick',
                    default => \sprintf($left === null ? '%g s' : '%g s, %.3F s left', $callback->subject, $left),
                },
                'callback' => $place,
            ];
        }

        return $entries;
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
