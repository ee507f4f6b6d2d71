# shellcheck shell=bash
# Rust's standard library for other targets, without rustup. Source common.sh and conda.sh first.

rust_version=$(rustc -V | cut -d ' ' -f 2)
rust_sysroot=${cache:?}/rust-std/$rust_version

# Prints the directory of the standard library's source, in the compiler's version.
rust_source() {
    local environment
    environment=$(conda_env "rust-src-$rust_version" --no-deps "rust-src=$rust_version")
    echo "$environment/lib/rustlib/src/rust"
}

# usage: compile_std build|check TARGET
# Fills ./lib.
compile_std() {
    local source
    source=$(rust_source)
    cp -r "$source/library" .
    # Its shared form would need a linker for the target.
    sed -i 's/^crate-type = .*/crate-type = ["rlib"]/' library/std/Cargo.toml
    RUSTC_BOOTSTRAP=1 CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false CARGO_PROFILE_DEV_DEBUG_ASSERTIONS=false \
        RUSTFLAGS='-Zforce-unstable-if-unmarked --cap-lints=allow -Ctarget-feature=-crt-static' \
        cargo "$1" --quiet --locked --manifest-path library/sysroot/Cargo.toml --target "$2" --target-dir built
    mkdir lib
    find "built/$2/debug/deps" \( -name '*.rlib' -o -name '*.rmeta' \) -exec mv -t lib {} +
    rm -r built library
}

link_ready_made_std() {
    local environment
    environment=$(conda_env "rust-std-$1-$rust_version" --no-deps "rust-std-$1=$rust_version")
    ln -s "$environment/lib/rustlib/$1/lib" lib
}

# usage: need_std TARGET
# Puts it in $rust_sysroot. Checking it takes half as long as building it, and does for a target that is never linked.
need_std() {
    local recipe
    case $1 in
    *-msvc) recipe=(link_ready_made_std) ;;
    *-darwin | *-musl | aarch64-*-linux-gnu) recipe=(compile_std build) ;;
    *) recipe=(compile_std check) ;;
    esac
    cached "$rust_sysroot/lib/rustlib/$1" "${recipe[@]}" "$1"
}
