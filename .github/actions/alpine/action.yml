# A job's own `container` will not do: actions such as checkout do not run in Alpine on arm64.
name: Run on Alpine
description: Runs commands on the checkout, in one of PHP's Alpine images with the build tools added

inputs:
  image:
    description: The image, such as php:8.4-cli-alpine
    required: true
  run:
    description: The commands, for bash
    required: true

runs:
  using: composite
  steps:
    - shell: bash
      run: |
        docker run --rm --init --env COMMANDS --volume "$PWD:/poll" --workdir /poll "$IMAGE" sh -ec '
          apk add autoconf bash build-base clang-dev linux-headers rustup strace zip
          docker-php-ext-install pcntl sockets
          rustup-init -y --profile minimal
          PATH=$HOME/.cargo/bin:$PATH bash -ec "$COMMANDS"'
      env:
        IMAGE: ${{ inputs.image }}
        COMMANDS: ${{ inputs.run }}
