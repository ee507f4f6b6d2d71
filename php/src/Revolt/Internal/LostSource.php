<?php

declare(strict_types=1);

namespace Poll\Revolt\Internal;

/**
 * The stream or handle of an enabled callback can never be reported again. It does not leave the driver.
 *
 * @internal
 */
final class LostSource extends \Exception
{
    public function __construct(public readonly Watch $watch)
    {
        parent::__construct(\sprintf(
            '%s was closed, or the system refused to watch it, while a callback waits on it:'
            // Programs match on these words of Revolt's own driver.
            . ' ensure all callbacks on closed stream resources are cancelled',
            $watch->key > 0 ? "Stream #$watch->key" : 'Handle #' . -$watch->key,
        ));
    }
}
