--TEST--
A wrapper cannot close its stream while isValid() asks it for its end
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_php_before_86();
?>
--FILE--
<?php

require __DIR__ . '/../inc/helpers.php';

// phpcs:disable PSR1.Methods.CamelCapsMethodName
$wrapper = new class () {
    public $context;

    public function stream_open(): bool
    {
        return true;
    }

    public function stream_eof(): bool
    {
        say('closed inside', @fclose($GLOBALS['stream']));
        return false;
    }
};
stream_wrapper_register('closing', $wrapper::class);
$handle = new StreamPollHandle($stream = fopen('closing://', 'r'));
say('valid', $handle->isValid());
say('closed afterwards', fclose($stream));
say('valid', $handle->isValid());
?>
--EXPECT--
closed inside: false
valid: true
closed afterwards: true
valid: false
