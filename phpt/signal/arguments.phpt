--TEST--
SignalHandle: which lists of signals are accepted
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux('signal numbers');
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

$term = SignalHandle::SIGTERM;
say('keys, references and repeats', (new SignalHandle(signals: ['a' => &$term, 7 => 1, 'b' => $term]))->getSignals());
$descriptors = open_descriptors();
foreach ([[], [15, 9], [19], [11], [27], [0], [-1], [65], [2 ** 32 + 15], ['15'], [[15]], 15] as $signals) {
    attempt(fn () => new SignalHandle($signals));
}
say('descriptors left open', open_descriptors() - $descriptors);
?>
--EXPECT--
keys, references and repeats: [15,1]
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not be empty
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not contain 9, which cannot be caught
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not contain 19, which cannot be caught
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not contain 11, which reports a crash
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not contain 27, which PHP uses for max_execution_time
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not contain 0, which is not a signal
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not contain -1, which is not a signal
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not contain 65, which is not a signal
ValueError: SignalHandle::__construct(): Argument #1 ($signals) must not contain 4294967311, which is not a signal
TypeError: SignalHandle::__construct(): Argument #1 ($signals) must contain only values of type int
TypeError: SignalHandle::__construct(): Argument #1 ($signals) must contain only values of type int
TypeError: SignalHandle::__construct(): Argument #1 ($signals) must be of type array, int given
descriptors left open: 0
