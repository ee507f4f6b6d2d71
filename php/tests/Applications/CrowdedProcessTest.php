<?php

namespace Poll\Tests\Applications;

use PHPUnit\Framework\TestCase;
use Poll\React\PollLoop;
use Poll\Tests\Support\Process;
use Poll\Tests\Support\RabbitMq;

/** Libraries in a process that started with a soft limit of 1,024 descriptors, and has thousands of connections. */
final class CrowdedProcessTest extends TestCase
{
    public function testAServerOnReactsFactoryHoldsItsClients()
    {
        $project = new Project();
        $server = $project->php([$project->add('react-factory.php')]);
        $server->expect('/^ready/m');
        $clients = Clients::lines($project->addresses[0]);
        $clients->assertAnswered();

        $server->signal(SIGTERM);
        Project::assertEnds($server, PollLoop::class);
    }

    public function testSymfonyProcessReturnsItsOutput()
    {
        $output = self::runInACrowd('
            require "/usr/share/php/Symfony/Component/Process/autoload.php";
            $input = implode(" ", range(1, 100_000));
            $process = (new Symfony\Component\Process\Process(["cat"], input: $input))->mustRun();
            echo json_encode($process->getOutput() === $input);
        ');

        self::assertSame('true', $output);
    }

    public function testPhpMailerSends()
    {
        $server = Process::php(__DIR__ . '/programs/smtp-server.php');
        $output = self::runInACrowd('
            require "/usr/share/php/libphp-phpmailer/autoload.php";
            $mail = new PHPMailer\PHPMailer\PHPMailer(exceptions: true);
            $mail->isSMTP();
            [$mail->Host, $mail->Hostname, $mail->Body] = [$argv[1], "localhost", "Sent from a crowd"];
            $mail->setFrom("from@example.com");
            $mail->addAddress("to@example.com");
            echo json_encode($mail->send());
        ', $server->expect('/^127.*/')[0]);

        self::assertSame('true', $output);
        self::assertStringContainsString('Sent from a crowd', $server->succeed());
    }

    public function testPhpAmqplibPublishesAndConsumes()
    {
        $broker = new RabbitMq();
        $output = self::runInACrowd('
            $settings = ["127.0.0.1", $argv[1], "guest", "guest", "read_write_timeout" => 60];
            $broker = new PhpAmqpLib\Connection\AMQPStreamConnection(...$settings, connection_timeout: 60);
            $channel = $broker->channel();
            [$queue] = $channel->queue_declare();
            $channel->basic_consume($queue, callback: fn ($message) => print $message->getBody());
            $channel->basic_publish(new PhpAmqpLib\Message\AMQPMessage("hello"), routing_key: $queue);
            $channel->wait(timeout: 60);
            $broker->close();
        ', $broker->port);

        self::assertSame('hello', $output);
    }

    /** Runs code in a callback of a loop that watches 2,000 connections. */
    private static function runInACrowd($code, ...$arguments)
    {
        $project = new Project();
        file_put_contents("$project->directory/crowd.php", '<?php
            require "vendor/autoload.php";
            $loop = React\EventLoop\Loop::get();
            for ($pairs = 0; $pairs < 1000; $pairs++) {
                foreach (stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0) as $end) {
                    $loop->addReadStream($end, fn () => print "an idle connection was reported");
                }
            }
            $loop->addTimer(0.001, function () use ($loop, $argv) {' . $code . '$loop->stop(); });
            $loop->run();
        ');

        return $project->php(['-dauto_prepend_file=', 'crowd.php', ...$arguments])->succeed();
    }
}
