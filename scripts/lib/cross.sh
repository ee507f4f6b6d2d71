# shellcheck shell=bash
# Builds for another target. Source common.sh first.

# shellcheck source=scripts/lib/conda.sh
. "${root:?}/scripts/lib/conda.sh"
# shellcheck source=scripts/lib/debian-suite.sh
. "$root/scripts/lib/debian-suite.sh"
# shellcheck source=scripts/lib/php-build.sh
. "$root/scripts/lib/php-build.sh"
# shellcheck source=scripts/lib/php-install.sh
. "$root/scripts/lib/php-install.sh"
# shellcheck source=scripts/lib/rust-std.sh
. "$root/scripts/lib/rust-std.sh"

# usage: use_quick_profile TARGET-DIRECTORY
# Gives `cargo --release` the settings of a development build. Under that name it can take bindgen from target/release.
use_quick_profile() {
    export CARGO_TARGET_DIR=$1
    export CARGO_PROFILE_RELEASE_{OPT_LEVEL=0,CODEGEN_UNITS=16,DEBUG_ASSERTIONS=true,OVERFLOW_CHECKS=true}
    export CARGO_PROFILE_RELEASE_BUILD_OVERRIDE_{DEBUG_ASSERTIONS,OVERFLOW_CHECKS}=false
    seed_target "$CARGO_TARGET_DIR" release
}

# usage: use_target TARGET [RUSTC-FLAG...]
# From here on `cargo COMMAND --release` works for that target, and builds into $built.
use_target() {
    local name=${1//-/_}
    need_packages libclang-dev
    need_std "$1"
    use_quick_profile "$root/target/cross/$1"
    # Unlike RUSTFLAGS, this adds to the flags in .cargo/config.toml.
    export CARGO_BUILD_TARGET=$1 "CARGO_TARGET_${name^^}_RUSTFLAGS=--sysroot=$rust_sysroot ${*:2}"
    # shellcheck disable=SC2034 # for the caller
    built=$CARGO_TARGET_DIR/$1/release
    cd "$root" || exit
}

# Prints the directory in which Zig ships other systems' C headers.
zig_libc() {
    local environment
    environment=$(conda_env zig-0.15.2 --no-deps zig_impl_linux-64=0.15.2)
    echo "$environment/lib/zig/libc"
}
