# The project's own checks, and the tests on the real systems that scripts/matrix can only emulate or compile for.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  debian:
    strategy:
      fail-fast: false
      matrix:
        command: [.ci/run, scripts/matrix]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # conda-forge must have the standard library's source in this version.
      image: rust:1.95.0-bookworm
      # Tests trace system calls and make user namespaces.
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: |
          rustup component add clippy rustfmt
          git config --global --add safe.directory '*'
          apt-get update
      - run: ${{ matrix.command }}
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: logs-${{ strategy.job-index }}
          path: target/matrix

  # Debian has no Workerman, so .ci/run skips these tests.
  workerman:
    strategy:
      fail-fast: false
      matrix:
        version-4: ['4.1.*', '4.2.*']
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: rust:1.95.0-bookworm
      options: --privileged --init
    steps:
      - uses: actions/checkout@v5
      - name: Install Workerman 4 and 5
        run: |
          apt-get update
          apt-get install -y --no-install-recommends composer unzip
          mkdir /opt/workerman-4 /opt/workerman-5
          composer --no-interaction -d /opt/workerman-4 require 'workerman/workerman:${{ matrix.version-4 }}'
          composer --no-interaction -d /opt/workerman-5 require 'workerman/workerman:^5.1'
      - run: scripts/test-loops
        env:
          POLL_WORKERMAN: /opt/workerman-5/vendor/workerman/workerman
          POLL_WORKERMAN_4: /opt/workerman-4/vendor/workerman/workerman

  backends:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - run: cargo test --locked --no-default-features

  extension:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest]
        php: ['8.1', '8.2', '8.3', '8.4', '8.5', '8.6']
        threads: [nts, zts]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: shivammathur/setup-php@v2
        with:
          php-version: ${{ matrix.php }}
          extensions: pcntl, posix, sockets, curl, ffi, pgsql
          coverage: none
        env:
          phpts: ${{ matrix.threads }}
      - run: phpize && ./configure && make && make test

  extension-alpine:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm]
        commands: [scripts/demo && scripts/test, phpize && ./configure && make && make test]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/alpine
        with:
          image: php:8.4-cli-alpine
          run: ${{ matrix.commands }}

  extension-windows:
    strategy:
      fail-fast: false
      matrix:
        threads: [nts, zts]
    runs-on: windows-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: shivammathur/setup-php@v2
        with:
          php-version: '8.4'
          coverage: none
        env:
          phpts: ${{ matrix.threads }}
      # PHP's calling convention on Windows, vectorcall, is not in stable Rust.
      - run: rustup toolchain install nightly --profile minimal --component rustfmt
      - run: cargo +nightly build --release --locked
      - name: Check an echo server's replies
        shell: bash
        run: |
          poll=(php -d "extension='$(cygpath -m "$PWD")/target/release/poll.dll'")
          "${poll[@]}" --ri poll
          exec 3< <(exec "${poll[@]}" examples/echo-server.php 127.0.0.1:0)
          trap 'kill $!' EXIT
          read -r _ _ address _ <&3
          "${poll[@]}" examples/echo-load.php "$address" 200 10

  freebsd:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: vmactions/freebsd-vm@v1
        with:
          usesh: true
          copyback: false
          prepare: pkg install -y autoconf bash llvm pkgconf rust php84 php84-pcntl php84-posix php84-sockets php84-curl
          run: |
            set -e
            # The tests count descriptors there.
            mount -t fdescfs fdescfs /dev/fd
            cargo test --locked --no-default-features
            phpize
            ./configure
            make
            make test

  illumos:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: vmactions/omnios-vm@v1
        with:
          usesh: true
          copyback: false
          prepare: pkg install build-essential ooce/developer/rust
          run: PATH=/opt/ooce/bin:$PATH cargo test --locked --no-default-features
