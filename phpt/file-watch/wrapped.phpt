--TEST--
FileWatchHandle: getFileDescriptor() gives a descriptor that other handles neither fill nor empty
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
?>
--FILE--
<?php

require __DIR__ . '/helpers.php';

$wrap = fn ($inner) => new class ($inner) extends PollHandle {
    public function __construct(private PollHandle $inner)
    {
    }

    public function getFileDescriptor(): int
    {
        return $this->inner->getFileDescriptor();
    }
};
// A deletion beside the directory would make the descriptor readable, and other tests make those in the temporary one.
mkdir($here = scratch_directory() . '/watched');
$there = scratch_directory();
$handle = new FileWatchHandle($here, FileWatchHandle::CREATED);
$other = new FileWatchHandle($there, FileWatchHandle::CREATED);
touch("$here/early");
$context = context();
$context->add($wrap($handle), POLL_EVENT_READ);
show('before it was wrapped', $context->wait(0));
show_changes('before it was wrapped', $handle);

touch("$there/a");
show('another handle', $context->wait(0));
touch("$here/b");
show_changes('another handle', $other);
show('its own', $context->wait(0));
show_changes('its own', $handle);
say('the same each time', $wrap($handle)->getFileDescriptor() === $wrap($handle)->getFileDescriptor());

$context->add($other, POLL_EVENT_READ, 'direct');
$context->wait(0);
$wrap($other)->getFileDescriptor();
touch("$there/c");
show('asked while watched', $context->wait(PATIENCE));
?>
--EXPECT--
before it was wrapped: [READ]
before it was wrapped: [CREATED early]
another handle: []
another handle: [CREATED a]
its own: [READ]
its own: [CREATED b]
the same each time: true
asked while watched: [direct=READ]
