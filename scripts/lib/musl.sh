# shellcheck shell=bash
# Builds for musl on a system with glibc. Source common.sh and cross.sh first.

# Debian has no libgcc for musl. LLVM's unwinder stands in for it, under the two names that Alpine's has.
compile_unwinder() {
    local source
    source=$(rust_source)/src/llvm-project/libunwind
    musl-gcc -c -O1 -fPIC -funwind-tables -fno-exceptions -fno-rtti -w -I "$source/include" \
        -D_LIBUNWIND_IS_NATIVE_ONLY -DNDEBUG -U_FORTIFY_SOURCE "$source"/src/{UnwindLevel1*.c,*.S,libunwind.cpp}
    ar rcs libgcc_eh.a ./*.o
    musl-gcc -shared -o libgcc_s.so -Wl,-soname,libgcc_s.so ./*.o
}

use_musl_target() {
    local unwinder=${cache:?}/musl-unwinder
    need_packages musl-tools
    cached "$unwinder" compile_unwinder
    export CC_x86_64_unknown_linux_musl=musl-gcc
    use_target x86_64-unknown-linux-musl -Clinker=musl-gcc "-Clink-arg=-L$unwinder" "-Clink-arg=-Wl,-rpath,$unwinder"
}
