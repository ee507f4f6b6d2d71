# shellcheck shell=bash
# Sourced by the project's scripts: where things are, and how to get a Debian package.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
cache=${POLL_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/php-poll}
export root cache

die() {
    echo "${0##*/}: $*" >&2
    exit 1
}

# Ends a step of scripts/matrix that cannot run here.
skip() {
    echo "$*" >&2
    exit 77
}

# usage: expect_failure PATTERN COMMAND...
# The command must fail, and say so in words that match. Its output is left in $scratch/failure.
expect_failure() {
    ! "${@:2}" >"$scratch/failure" 2>&1 || die "this should have failed: ${*:2}"
    grep -m 1 -e "$1" "$scratch/failure" || die "${*:2} said: $(tail -n 20 "$scratch/failure")"
}

# Sets $scratch to a new directory that goes when the script ends.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}

# usage: cached DIRECTORY COMMAND...
# Has the command fill that directory, from inside it, unless an earlier run has. Its output goes to install.log there.
# Testing the result of this function would switch `set -e` off for the command.
cached() (
    local directory=$1
    shift
    mkdir -p "${directory%/*}"
    exec 8>"$directory.lock"
    flock 8
    [ ! -e "$directory/.complete" ] || return 0
    echo "Preparing $directory" >&2
    rm -rf "$directory"
    mkdir "$directory"
    cd "$directory" || exit
    "$@" >install.log
    touch "$directory/.complete"
)

# usage: write_script PATH <<<BODY
write_script() {
    mkdir -p "$(dirname "$1")"
    { echo '#!/bin/sh' && cat; } >"$1"
    chmod +x "$1"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    local package missing=()
    command -v apt-get >/dev/null || die "install your system's counterparts of these Debian packages: $*"
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing ${missing[*]}" >&2
    # scripts/matrix runs steps side by side, and `apt-get update` does not wait for another.
    mkdir -p "$cache"
    as_root flock "$cache" apt-get -qq update >&2
    as_root flock "$cache" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq -o DPkg::Lock::Timeout=600 install -y --no-install-recommends "${missing[@]}" >/dev/null
}
