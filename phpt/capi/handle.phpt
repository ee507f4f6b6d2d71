--TEST--
Both kinds of context watch a C class that extends PollHandle
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
require __DIR__ . '/../inc/probe.php';
need_our_c_api();
?>
--INI--
extension={PWD}/probe.so
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/probe.php';

$context = context();
[$near, $far] = ready_pair();
$handle = new ProbeHandle();
attempt(fn () => $context->add($handle, POLL_EVENT_READ));
attempt(fn () => $context->add($handle->open(900), POLL_EVENT_READ));
attempt(fn () => $context->add(new ProbeIoHandle(), POLL_EVENT_READ));
$watcher = $context->add($handle->open(probe_descriptor($near)), POLL_EVENT_READ | POLL_EVENT_WRITE);
show('ready', $context->wait(PATIENCE));
attempt(fn () => watch($context, $near));
$other = new Io\Poll\Context();
$other->add($handle, [Io\Poll\Event::Read]);
say('Io\Poll', count($other->wait()));

$watcher->modifyEvents(POLL_EVENT_READ | POLL_EVENT_ONESHOT);
show('one-shot', $context->wait(PATIENCE));
$handle->close();
say('events once it is invalid', $watcher->getTriggeredEvents());

$subclass = new class extends ProbeExtensibleHandle {
    public array $one = [1];
    public $self;
};
$subclass->self = $context->add($subclass->open(probe_descriptor($near)), POLL_EVENT_READ, 'subclass');
show('with properties', $context->wait(PATIENCE));
$subclass->self->remove();
unset($subclass);
gc_collect_cycles();
say('cleanups', probe_cleanups());

say('defaults', probe_inspect(new ProbeDefaultHandle()));
attempt(fn () => clone new ProbeDefaultHandle());
?>
--EXPECTF--
PollException(3): Cannot watch the handle: ProbeHandle has no descriptor
PollException(3): Cannot watch the handle: the descriptor of ProbeHandle is not open
TypeError: PollContext::add(): Argument #1 ($handle) must be of type PollHandle, ProbeIoHandle given
ready: [READ|WRITE]
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher (descriptor %d)
Io\Poll: 1
one-shot: [READ]
events once it is invalid: 0
with properties: [subclass=READ]
cleanups: 2
defaults: [-1,false]
Error: Trying to clone an uncloneable object of class ProbeDefaultHandle
