# shellcheck shell=bash
# Gets a PHP that has the extension loaded. Source common.sh first.

PHP=${PHP:-php}

# Installs PHP, its headers, a linker and libclang on Debian and Ubuntu, and names them elsewhere.
need_build_tools() {
    local config=${PHP_CONFIG:-php-config} packages=(build-essential libclang-dev) tool
    command -v cargo >/dev/null || die "install Rust 1.88 or later, with cargo"
    if command -v apt-get >/dev/null; then
        command -v "$PHP" >/dev/null && command -v "$config" >/dev/null || packages+=(php-cli php-dev)
        need_packages "${packages[@]}"
    fi
    for tool in "$PHP" "$config" cc; do
        command -v "$tool" >/dev/null || die "there is no $tool. Install PHP 8.1 or later with its headers, and clang:
  Fedora   dnf install php-cli php-devel php-process clang-devel which
  Alpine   apk add php-dev php-posix php-pcntl build-base clang-dev
  FreeBSD  pkg install php84 php84-posix php84-pcntl llvm
  macOS    xcode-select --install; brew install php"
    done
}

# Builds the extension unless POLL_SO names one, and makes POLL_SO its absolute path.
need_extension() {
    if [ -z "${POLL_SO:-}" ]; then
        # cargo looks for .cargo/config.toml from the current directory.
        (cd "${root:?}" && cargo build --release --locked --target-dir target) >&2
        POLL_SO=$root/target/release/libpoll.so
        [ "$(uname)" != Darwin ] || POLL_SO=${POLL_SO%.so}.dylib
    fi
    [ -f "$POLL_SO" ] || die "POLL_SO names no file: $POLL_SO"
    POLL_SO=$(cd "$(dirname "$POLL_SO")" && pwd)/${POLL_SO##*/}
    export POLL_SO
}

# usage: load_extensions [NAME...]
# From here on $PHP, and any PHP that it starts, loads poll and those of the named extensions that it has.
load_extensions() {
    local directory name
    need_extension
    directory=$("$PHP" -r 'echo ini_get("extension_dir");')
    {
        echo "extension_dir=\"$directory\""
        for name in "$@"; do
            [ ! -e "$directory/$name.so" ] || echo "extension=$name"
        done
        [ ! -e "$directory/opcache.so" ] || echo "zend_extension=opcache"
        echo "extension=\"$POLL_SO\""
    } >"${scratch:?}/php.ini"
    export PHPRC=$scratch/php.ini PHP_INI_SCAN_DIR=$scratch/none
    "$PHP" --ri poll >"$scratch/info" || die "$PHP cannot load $POLL_SO: $(cat "$scratch/info")"
}
