--TEST--
The C API names its backends and errors
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
require __DIR__ . '/../inc/probe.php';
need_probe();
need_linux('list of backends');
?>
--INI--
extension={PWD}/probe.so
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/probe.php';

probe('register_backends');
foreach (range(-2, 5) as $type) {
    $context = probe('create', $type, 3);
    say("type $type", [
        probe('is_backend_available', $type),
        probe('backend_supports_edge_triggering', $type),
        ...array_map(fn ($query) => probe($query, $context), ['backend_name', 'get_backend_type', 'supports_et']),
        probe('get_error', $context),
    ]);
    probe('destroy', $context);
}
foreach (['auto', 'epoll', 'poll', 'EPOLL', 'kqueue', ''] as $name) {
    say("name '$name'", probe('backend_name', $context = probe_create_by_name($name)));
    probe('destroy', $context);
}
foreach (range(-1, 12) as $code) {
    echo $code, ' ', probe('error_string', $code), "\n";
}
?>
--EXPECT--
type -2: [false,false,"unknown",-1,false,3]
type -1: [true,true,"epoll",1,true,0]
type 0: [true,false,"poll",0,false,0]
type 1: [true,true,"epoll",1,true,0]
type 2: [false,false,"unknown",-1,false,3]
type 3: [false,false,"unknown",-1,false,3]
type 4: [false,false,"unknown",-1,false,3]
type 5: [false,false,"unknown",-1,false,3]
name 'auto': "epoll"
name 'epoll': "epoll"
name 'poll': "poll"
name 'EPOLL': "unknown"
name 'kqueue': "unknown"
name '': "unknown"
-1 Unknown error
0 No error
1 System error
2 Out of memory
3 Invalid argument
4 File descriptor already exists
5 File descriptor not found
6 Operation timed out
7 Operation interrupted
8 Permission denied
9 Too many open files
10 Resource temporarily unavailable
11 Operation not supported
12 Unknown error
