--TEST--
curl_multi_exec() gives the same results and warnings with a handle as without
--SKIPIF--
<?php
require __DIR__ . '/../inc/skip.php';
need_extensions('curl');
?>
--FILE--
<?php
require __DIR__ . '/../inc/helpers.php';
require __DIR__ . '/../inc/curl.php';

function observe(CurlMultiHandle $multi): array
{
    $seen = [];
    set_error_handler(function (int $level, string $message) use (&$seen, $multi) {
        $seen[] = [curl_multi_setopt($multi, CURLMOPT_MAXCONNECTS, 3), curl_multi_select($multi, 0)];
        $seen[] = [$message, @curl_multi_exec($multi, $running)];
    });
    $seen[] = [curl_multi_exec($multi, $running), $running, curl_multi_errno($multi)];
    $transfer = add_transfer($multi, 'file:///dev/null', [CURLOPT_FILE => $file = tmpfile()]);
    fclose($file);
    $seen[] = [curl_multi_exec($multi, $running), $running, curl_multi_errno($multi)];
    $seen[] = curl_multi_info_read($multi)['result'];
    $seen[] = curl_multi_remove_handle($multi, $transfer);
    $running = new class ($multi, $seen) {
        public function __construct(private CurlMultiHandle $multi, private array &$seen)
        {
        }

        public function __destruct()
        {
            $this->seen[] = curl_multi_add_handle($this->multi, curl_init('file:///dev/null'));
        }
    };
    restore_error_handler();
    $seen[] = @curl_multi_exec(still_running: $running, multi_handle: $multi);
    return $seen;
}

$handle = new CurlPollHandle(curl_multi_init());
say('with a handle', $seen = observe($handle->getMulti()));
say('the same without', $seen === observe(curl_multi_init()));
?>
--EXPECTF--
with a handle: [[0,0,0],[true,0],["%sCURLOPT_FILE resource has gone away%s",0],[0,0,0],0,0,0,0]
the same without: true
