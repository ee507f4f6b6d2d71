--TEST--
PollException names the codes of PHP 8.6, and a duplicate's message names its descriptor
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/fixtures.php';

$codes = (new ReflectionClass(PollException::class))->getConstants();
echo http_build_query($codes, arg_separator: "\n"), "\n";
say('as in Io\Poll', $codes == (new ReflectionClass(Io\Poll\FailedPollOperationException::class))->getConstants());

$context = context();
[$stream] = $pair = pair();
foreach ([new StreamPollHandle($stream), new TimerHandle(1), new NotifyHandle()] as $handle) {
    $context->add($handle, POLL_EVENT_READ);
    try {
        $context->add($handle, POLL_EVENT_READ);
    } catch (PollException $thrown) {
        $message = str_replace(' ' . descriptor_of($stream) . ')', ' of the stream)', $thrown->getMessage());
        echo array_search($thrown->getCode(), $codes), ": $message\n";
    }
}
?>
--EXPECT--
ERROR_NONE=0
ERROR_SYSTEM=1
ERROR_NOMEM=2
ERROR_INVALID=3
ERROR_EXISTS=4
ERROR_NOTFOUND=5
ERROR_TIMEOUT=6
ERROR_INTERRUPTED=7
ERROR_PERMISSION=8
ERROR_TOOBIG=9
ERROR_AGAIN=10
ERROR_NOSUPPORT=11
as in Io\Poll: true
ERROR_EXISTS: Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor of the stream)
ERROR_EXISTS: Cannot watch the handle: it is already watched by this context; modify or remove its watcher
ERROR_EXISTS: Cannot watch the handle: it is already watched by this context; modify or remove its watcher
