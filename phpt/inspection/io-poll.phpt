--TEST--
Io\Poll and StreamPollHandle show nothing in a dump, as in PHP 8.6
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

$context = io_poll_context();
$watcher = $context->add($handle = new StreamPollHandle(pair()[0]), [Io\Poll\Event::Read], 'data');
var_dump($context, $watcher, $handle, $context instanceof Countable);
?>
--EXPECTF--
object(Io\Poll\Context)#%d (0) {
}
object(Io\Poll\Watcher)#%d (0) {
}
object(StreamPollHandle)#%d (0) {
}
bool(false)
