# shellcheck shell=bash
# A library that loads on older and barer systems than the one that builds it. Source common.sh first.

# shellcheck source=scripts/lib/conda.sh
. "${root:?}/scripts/lib/conda.sh"

oldest_glibc=2.17

# Prints the root directory of that glibc, for this machine's architecture.
oldest_glibc_root() {
    local machine environment
    machine=$(uname -m)
    environment=$(conda_env sysroot-$oldest_glibc "sysroot_linux-${machine#x86_}=$oldest_glibc")
    echo "$environment/$machine-conda-linux-gnu/sysroot"
}

# usage: oldest_glibc_flags ROOT
# Prints the C compiler's flags for linking against it, one on each line.
oldest_glibc_flags() {
    printf '%s\n' "--sysroot=$1" "-B$1/usr/lib64" "-L$1/usr/lib64" "-L$1/lib64"
}

# usage: build_for_release linux-glibc|linux-musl|darwin-bsdlibc
# Prints the library's path.
build_for_release() (
    local directory=${CARGO_TARGET_DIR:-target/package} flags=() library=libpoll.so glibc flag
    cd "$root" || exit
    mkdir -p "$directory"
    directory=$(cd "$directory" && pwd)
    case $1 in
    linux-glibc)
        glibc=$(oldest_glibc_root) || exit
        while IFS= read -r flag; do flags+=("-Clink-arg=$flag"); done < <(oldest_glibc_flags "$glibc")
        ;;
    linux-musl)
        # Alpine does not come with libgcc_s. This linker script takes its place, and links the unwinder statically.
        mkdir -p "$directory/unwinder"
        echo 'INPUT(-lgcc_eh -lgcc)' >"$directory/unwinder/libgcc_s.so"
        flags=(-L "$directory/unwinder")
        ;;
    darwin-bsdlibc)
        export MACOSX_DEPLOYMENT_TARGET=11.0
        library=libpoll.dylib
        ;;
    esac
    cargo rustc --release --locked --lib --target-dir "$directory" -- ${flags[@]+"${flags[@]}"} >&2 || exit
    echo "$directory/${CARGO_BUILD_TARGET:+$CARGO_BUILD_TARGET/}release/$library"
)

# usage: refuse_newer_glibc LIBRARY PHP-BINARY
refuse_newer_glibc() {
    local imports newest strays
    imports=$(readelf --wide --dyn-syms "$1" | awk '$7 == "UND" && $8 { print $5, $8 }')
    newest=$(readelf --version-info "$1" | sed -n 's/.*Name: GLIBC_\([^ ]*\).*/\1/p' | sort -V | tail -n 1)
    [ "$(printf '%s\n' "$newest" $oldest_glibc | sort -V | tail -n 1)" = $oldest_glibc ] ||
        die "$1 needs glibc $newest, and a release must load on $oldest_glibc. Leave POLL_SO unset to build one that does"
    # A function that the old glibc lacks is linked without a version, as PHP's own are.
    strays=$(comm -23 <(awk '$1 == "GLOBAL" && $2 !~ /@/ { print $2 }' <<<"$imports" | sort -u) \
        <(readelf --wide --dyn-syms "$2" | awk '$7 != "UND" { sub(/@.*/, "", $8); print $8 }' | sort -u))
    [ -z "$strays" ] || die "$1 needs what is in neither PHP nor glibc $oldest_glibc: ${strays//$'\n'/ }"
}

# usage: refuse_libgcc LIBRARY
refuse_libgcc() {
    local section
    section=$(readelf --dynamic "$1")
    [[ $section != *'[libgcc_s.so'* ]] ||
        die "$1 needs libgcc_s, and a release must load on a bare Alpine. Leave POLL_SO unset to build one that does"
}
