# shellcheck shell=bash
# Packages of another Debian suite, unpacked into a directory. The system's own are left alone.
# Source common.sh first.

debian_mirror() {
    # shellcheck disable=SC2016 # apt expands this
    apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Component: main' \
        "Release: $(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)" | sed -n 1p
}

# usage: suite_apt deb|deb-src 'SUITE...' APT-GET-ARGUMENT...
# Runs apt-get on a private state in which nothing is installed. $architecture names another than this system's.
suite_apt() {
    local kind=$1 suites=$2 state="${cache:?}/apt/$1-${2// /+}${architecture:+-$architecture}" suite mirror
    shift 2
    [ -z "${architecture:-}" ] || set -- -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" "$@"
    mkdir -p "$state"/{lists/partial,archives/partial,none}
    touch "$state/status"
    mirror=$(debian_mirror)
    for suite in $suites; do
        echo "$kind [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
    done >"$state/sources.list"
    apt-get -qq -o APT::Sandbox::User="$(id -un)" -o Debug::NoLocking=1 -o APT::Update::Error-Mode=any \
        -o Acquire::Languages=none \
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/none" \
        -o Dir::Etc::PreferencesParts="$state/none" -o Dir::State="$state" -o Dir::State::Lists="$state/lists" \
        -o Dir::State::status="$state/status" -o Dir::Cache="$state" "$@" >&2
}

# usage: unpack_from_suite [--with-dependencies] 'SUITE...' DIRECTORY PACKAGE...
# Fails if the suite lacks a package. Experimental builds on sid, so name both: 'sid experimental'.
unpack_from_suite() (
    local fetch=(download) debs deb
    if [ "$1" = --with-dependencies ]; then
        fetch=(install --download-only --no-install-recommends -y)
        shift
    fi
    local suites=$1 directory=$2
    shift 2
    mkdir -p "${cache:?}/apt" "$directory"
    directory=$(realpath "$directory")
    exec 9>"$cache/apt/${suites// /+}.lock"
    flock 9
    debs=$(mktemp -d)
    trap 'rm -rf "$debs"' EXIT
    mkdir "$debs/partial"
    # Callers test the result, which switches `set -e` off in here.
    cd "$debs" || exit
    suite_apt deb "$suites" update || exit
    suite_apt deb "$suites" -o Dir::Cache::Archives="$debs" "${fetch[@]}" "$@" || exit
    for deb in *.deb; do
        dpkg -x "$deb" "$directory" || exit
    done
)
