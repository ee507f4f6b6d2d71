--TEST--
ProcessHandle: the same whatever error pidfd_open(), or waitid() on its descriptor, is refused with
--SKIPIF--
<?php

require __DIR__ . '/../inc/skip.php';

need_linux();
need_program('strace');
need_program('cc');
need_no_valgrind();
?>
--FILE--
<?php

require __DIR__ . '/../inc/handles.php';

$life = function (array $wrapper): string {
    ob_start();
    run_code('
        [$process, $pipe] = held_process();
        $before = open_descriptors();
        $handle = ProcessHandle::fromProcess($process);
        say("descriptors taken", open_descriptors() - $before);
        require ' . var_export(__DIR__ . '/life.inc', true) . ';
    ', $wrapper);
    return ob_get_clean();
};
echo $expected = $life(refusing('pidfd_open', 'ENOSYS'));
foreach (['EPERM', 'EOPNOTSUPP', 'EINVAL', 'ESRCH', 'ENOENT', 'ENOMEM', 'EIO'] as $errno) {
    $found = $life(refusing('pidfd_open', $errno));
    echo "pidfd_open, $errno: ", $found === $expected ? "the same\n" : $found;
}

$proof = scratch_directory() . '/refused';
foreach (['EPERM' => 1, 'EBADF' => 9, 'EINVAL' => 22, 'EOPNOTSUPP' => 95] as $name => $errno) {
    $found = $life(refusing_by_argument($errno, $proof));
    // Without pidfd_open() there is no such call to refuse.
    @unlink($proof) || $found === $expected || print "nothing was refused\n";
    echo "waitid, $name: ", strstr($found, "\n") === strstr($expected, "\n") ? "the same\n" : $found;
}
?>
--EXPECT--
descriptors taken: 0
PollException(4): Cannot watch the handle: it is already watched by this context; modify or remove its watcher
running: []
status: [null,null]
exited: [READ]
once: []
active: false
proc_close: 3
status: [3,null]
added again: [READ]
killed: [READ]
status: [null,9]
ended before add(): [READ]
exit code: [5,5]
stranger running: []
stranger ended: [READ]
pidfd_open, EPERM: the same
pidfd_open, EOPNOTSUPP: the same
pidfd_open, EINVAL: the same
pidfd_open, ESRCH: the same
pidfd_open, ENOENT: the same
pidfd_open, ENOMEM: the same
pidfd_open, EIO: the same
waitid, EPERM: the same
waitid, EBADF: the same
waitid, EINVAL: the same
waitid, EOPNOTSUPP: the same
