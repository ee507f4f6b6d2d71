<?php

namespace Poll\Tests\Applications;

use PHPUnit\Framework\TestCase;
use Poll\React\PollLoop;
use Poll\Revolt\PollDriver;
use Poll\Workerman\PollEvent;
use Poll\Workerman\PollEvent4;

/**
 * Real applications hold 3,000 clients in one process, and their own commands work.
 * POLL_APPLICATIONS names a directory with these Composer projects:
 *
 *     webman-2, webman-1                  workerman/webman 2 on Workerman 5, and 1.6 on Workerman 4
 *     gateway-worker-5, gateway-worker-4  workerman/gateway-worker, on each Workerman
 *     ratchet                             cboden/ratchet
 *     reverb                              laravel/laravel with laravel/reverb
 *     framework-x                         clue/framework-x
 *     amphp-websocket                     amphp/websocket-server
 *     amphp-2                             amphp/socket 1
 *
 * @group applications
 */
final class ApplicationsTest extends TestCase
{
    public static function webmans()
    {
        foreach (['webman-2' => PollEvent::class, 'webman-1' => PollEvent4::class] as $name => $loop) {
            yield $name => [$name, $loop, false];
            yield "$name, preloaded" => [$name, $loop, true];
        }
    }

    /** @dataProvider webmans */
    public function testWebman($name, $loop, $isPreloaded)
    {
        $project = Project::copyOf($name);
        $project->replace('config/process.php', '/0\.0\.0\.0:8787/', $address = $project->addresses[0]);
        $project->replace('config/process.php', '/cpu_count\(\) \* 4/', '1');
        // The master kills a worker that has not stopped by then, as on a busy machine.
        $project->replace('config/server.php', "/'stop_timeout' => \\K2/", '30');
        self::assertChecked($project, $loop);
        $server = $project->php([...$isPreloaded ? self::preloadWorkerman($project) : [], 'start.php', 'start']);
        $server->expect('/Start success/');
        $clients = Clients::http($address, '/index/json?%s');
        $clients->assertAnswered('{"code":0,"msg":"ok"}');

        $project->command('start.php', 'reload')->succeed();
        $clients->assertDisconnected();
        $clients = null;
        $clients = Clients::http($address, '/index/json?%s');
        $clients->assertAnswered('{"code":0,"msg":"ok"}');

        self::stopWorkerman($project, 'start.php', $server, $loop);
    }

    /**
     * @testWith ["webman-2", "server", "event_loop"]
     *           ["webman-2", "process", "eventLoop"]
     *           ["webman-1", "server", "event_loop"]
     */
    public function testALoopThatWebmanNamesWinsAndIsReported($name, $file, $setting)
    {
        $project = Project::copyOf($name);
        $project->replace('config/process.php', '/0\.0\.0\.0:8787/', $project->addresses[0]);
        $project->replace("config/$file.php", "/'$setting' => \\K''/", 'Workerman\Events\Select::class');
        self::assertMatchesRegularExpression("/Select\n +Why: .*$setting/", self::check($project, 1));

        $server = $project->php(['start.php', 'start']);
        $server->await('an answer', fn () => @file_get_contents("http://{$project->addresses[0]}/index/json"));
        $server->signal(SIGTERM);
        self::assertStringContainsString('ran on Workerman\Events\Select', $server->succeed());
    }

    public function testASwitchInLaravelsEnvFileIsReported()
    {
        $project = Project::copyOf('reverb');
        file_put_contents("$project->directory/.env", "POLL_AUTO_INSTALL=0\n");

        self::assertMatchesRegularExpression('/SelectLoop\n +Why: POLL_AUTO_INSTALL/', self::check($project, 1));
    }

    /**
     * @testWith ["gateway-worker-5", "Poll\\Workerman\\PollEvent"]
     *           ["gateway-worker-4", "Poll\\Workerman\\PollEvent4"]
     */
    public function testGatewayWorker($name, $loop)
    {
        $project = Project::copyOf($name);
        self::assertChecked($project, $loop);
        $server = $project->php([$script = $project->add('gateway-worker.php'), 'start']);
        $server->expect('/^ready/m');
        $clients = Clients::webSocket($project->addresses[0]);
        $clients->assertAnswered();

        // That replaces the business worker, while the gateway keeps its clients.
        $project->command($script, 'reload')->succeed();
        $server->expect('/^ready/m', 2);
        $clients->assertAnswered();

        self::stopWorkerman($project, $script, $server, $loop);
    }

    public function testReverb()
    {
        $project = Project::copyOf('reverb');
        self::assertChecked($project, PollLoop::class);
        [$host, $port] = explode(':', $address = $project->addresses[0]);
        $settings = ['REVERB_APP_ID' => '1', 'REVERB_APP_KEY' => 'key', 'REVERB_APP_SECRET' => 'secret'];
        $stops = [
            fn () => $project->command('artisan', 'reverb:restart')->succeed(),
            fn ($server) => $server->signal(SIGTERM),
        ];
        foreach ($stops as $stop) {
            $server = $project->php(['artisan', 'reverb:start', "--host=$host", "--port=$port"], $settings);
            $server->expect('/Starting server/');
            $subscription = '{"event":"pusher:subscribe","data":{"channel":"%s"}}';
            $clients = Clients::webSocket($address, '/app/key', $subscription, isGreeted: true);
            $clients->assertAnswered('{"event":"pusher_internal:subscription_succeeded","data":"{}","channel":"%s"}');

            $stop($server);
            Project::assertEnds($server, PollLoop::class);
            $clients = null;
        }
    }

    public static function servers()
    {
        yield 'Ratchet' => ['ratchet', Clients::webSocket(...), PollLoop::class];
        yield 'Framework X' => ['framework-x', fn ($address) => Clients::http($address, '/%s'), PollLoop::class];
        yield 'amphp/websocket-server' => ['amphp-websocket', Clients::webSocket(...), PollDriver::class];
        yield 'AMPHP 2' => ['amphp-2', Clients::lines(...), 'Amp\Loop\NativeDriver'];
    }

    /** @dataProvider servers */
    public function testAServerThatStopsOnASignal($name, $connect, $loop)
    {
        $project = Project::copyOf($name);
        self::assertChecked($project, $loop);
        $server = $project->php([$project->add("$name.php")], ['X_LISTEN' => $project->addresses[0]]);
        $server->expect('/^ready|Listening on/m');
        $clients = $connect($project->addresses[0]);
        $clients->assertAnswered();

        $server->signal(SIGTERM);
        Project::assertEnds($server, $loop);
    }

    private static function assertChecked(Project $project, $loop)
    {
        self::assertStringContainsString(" $loop\n", self::check($project, 0));
    }

    private static function check(Project $project, $status)
    {
        $check = $project->php(['-dauto_prepend_file=', 'vendor/bin/poll-check']);
        self::assertSame($status, $check->wait(), $check->output());

        return $check->output();
    }

    /** The options that preload all of Workerman that the start uses, so that no autoloader sees it. */
    private static function preloadWorkerman(Project $project)
    {
        file_put_contents($script = "$project->directory/preload.php", '<?php
            require __DIR__ . "/vendor/autoload.php";
            $classes = ["Worker", "Timer", "Lib\\\\Timer", "Events\\\\Select", "Connection\\\\TcpConnection"];
            array_map(fn ($class) => class_exists("Workerman\\\\$class"), $classes);
        ');
        $user = posix_getpwuid(posix_geteuid())['name'];

        return ['-dopcache.enable_cli=1', "-dopcache.preload=$script", "-dopcache.preload_user=$user"];
    }

    private static function stopWorkerman(Project $project, $script, $server, $loop)
    {
        // The command waits until the master is reaped.
        $stop = $project->command($script, 'stop');
        Project::assertEnds($server, $loop);
        self::assertStringContainsString('stop success', $stop->succeed());
    }
}
