<?php

// What poll-check uses of libraries that Debian lacks, for scripts/lint-types. No test loads this.
// phpcs:disable PSR1.Classes.ClassDeclaration.MultipleClasses

namespace Amp {
    abstract class Loop
    {
        public static function get(): object
        {
        }
    }
}

namespace Dotenv {
    class Dotenv
    {
        public static function createUnsafeImmutable(string $directory): self
        {
        }

        public function load(): array
        {
        }
    }
}

namespace Symfony\Component\Dotenv {
    class Dotenv
    {
        public function loadEnv(string $path): void
        {
        }
    }
}

namespace Webman {
    class Config
    {
        public static function load(string $directory, array $except = [], ?string $key = null): void
        {
        }

        public static function get(?string $key = null, mixed $default = null): mixed
        {
        }
    }
}
