# Builds every prebuilt archive, and runs the phpt suite on the library inside it. Start it by hand to rehearse a release.
name: Archives

on:
  workflow_call:
  workflow_dispatch:

permissions:
  contents: read

env:
  PACK_AND_TEST: |
    archive=$(scripts/package --release)
    unzip "$archive" poll.so -d target
    POLL_SO=target/poll.so scripts/phpt

jobs:
  glibc-and-macos:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
        php: ['8.1', '8.2', '8.3', '8.4', '8.5', '8.6']
        threads: [nts, zts]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: shivammathur/setup-php@v2
        with:
          php-version: ${{ matrix.php }}
          extensions: pcntl, posix, sockets, curl, ffi, pgsql
          coverage: none
        env:
          phpts: ${{ matrix.threads }}
      # scripts/package takes glibc 2.17 from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
        with:
          init-shell: none
      - run: bash -ec "$PACK_AND_TEST"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}-${{ matrix.php }}-${{ matrix.threads }}
          path: dist/*.zip

  musl:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
        php: ['8.1', '8.2', '8.3', '8.4', '8.5', '8.6']
        threads: [cli, zts]
        # From 8.6 on, the image without thread safety has a name of its own.
        exclude:
          - {php: '8.6', threads: cli}
        include:
          - {os: ubuntu-24.04, php: '8.6', threads: nts}
          - {os: ubuntu-24.04-arm, php: '8.6', threads: nts}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/alpine
        with:
          image: php:${{ matrix.php }}-${{ matrix.threads }}-alpine
          run: ${{ env.PACK_AND_TEST }}
      - uses: actions/upload-artifact@v4
        with:
          name: musl-${{ matrix.os }}-${{ matrix.php }}-${{ matrix.threads }}
          path: dist/*.zip
