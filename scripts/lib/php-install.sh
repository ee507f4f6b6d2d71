# shellcheck shell=bash
# The ways to get a PHP. Each leaves php, php-config and phpize in DIRECTORY/bin.
# Source common.sh, conda.sh and debian-suite.sh first.

# usage: install_conda_php DIRECTORY RELEASE
install_conda_php() {
    local environment
    environment=$(conda_env "php-$2" "php=$2")
    ln -s "$environment/bin" "$1/bin"
}

# usage: install_debian_php DIRECTORY VERSION 'SUITE...'
install_debian_php() {
    local bin=$1/bin tree=$1/root version=$2 suites=$3 libraries
    need_packages patchelf
    unpack_from_suite --with-dependencies "$suites" "$tree" "php$version"-{cli,curl,pgsql}
    unpack_from_suite "$suites" "$tree" "php$version-dev"
    mkdir "$bin"
    # That suite's PHP needs that suite's libc. DT_RPATH, unlike DT_RUNPATH, also serves what PHP loads.
    libraries=$tree/usr/lib/$(cc -print-multiarch)
    cp "$tree/usr/bin/php$version" "$bin/php"
    patchelf --set-interpreter "$(echo "$libraries"/ld-linux*.so.*)" --force-rpath --set-rpath "$libraries" "$bin/php"
    relocate_debian_tools "$1" "$version"
}

# usage: relocate_debian_tools DIRECTORY VERSION
# Writes a php-config and a phpize for the PHP that is unpacked in DIRECTORY/root.
relocate_debian_tools() {
    local bin=$1/bin tree=$1/root version=$2
    sed -e "s|^prefix=.*|prefix=\"$tree/usr\"|" -e "s|^php_cli_binary=NONE|php_cli_binary=\"$bin/php\"|" \
        -e '/^php_sapis=/d' "$tree/usr/bin/php-config$version" >"$bin/php-config"
    sed -e "s|^prefix=.*|prefix='$tree/usr'|" -e "s|^aclocaldir=.*|aclocaldir=/usr/share/aclocal|" \
        "$tree/usr/bin/phpize$version" >"$bin/phpize"
    chmod +x "$bin/php-config" "$bin/phpize"
}

download_php_source() {
    suite_apt deb-src bookworm update
    suite_apt deb-src bookworm source --download-only php8.2
}

# usage: unpack_php_source DIRECTORY [TAR-ARGUMENT...]
# PHP 8.2, without Debian's patches.
unpack_php_source() {
    need_packages xz-utils
    cached "${cache:?}/php/source" download_php_source
    mkdir -p "$1"
    tar -xf "$cache"/php/source/php8.2_*.orig.tar.xz -C "$1" --strip-components=1 --exclude='*.phpt' "${@:2}"
}

# usage: configure_php DIRECTORY CONFIGURE-ARGUMENT...
# Readies DIRECTORY/source for `make install`.
configure_php() (
    need_packages build-essential pkg-config
    unpack_php_source "$1/source"
    cd "$1/source" || exit
    ./configure --prefix="$1" --disable-all --disable-cgi --disable-phpdbg "${@:2}"
)

# usage: install_zts_php DIRECTORY
# Thread-safe, with Zend's assertions and leak reports, and as a library to embed.
install_zts_php() {
    need_packages libssl-dev libcurl4-openssl-dev libffi-dev libpcre2-dev
    # With static libraries, libtool compiles each file twice.
    configure_php "$1" CFLAGS=-g1 --disable-static --with-external-pcre --enable-zts --enable-debug --enable-embed \
        --enable-pcntl --enable-posix --enable-sockets --with-openssl --with-curl --with-ffi
    make -C "$1/source" -j"$(nproc)" install
}

# usage: install_musl_php DIRECTORY
# Linked dynamically, as Alpine's is. DIRECTORY/bin/cc compiles for it. Debian has no OpenSSL or libcurl for musl.
install_musl_php() {
    need_packages musl-tools linux-libc-dev
    mkdir "$1/kernel"
    ln -s /usr/include/{linux,asm-generic,x86_64-linux-gnu/asm} "$1/kernel/"
    write_script "$1/bin/cc" <<<"exec musl-gcc -isystem '$1/kernel' \"\$@\""
    configure_php "$1" CC="$1/bin/cc" CFLAGS=-O0 --build=x86_64-linux-musl --without-pcre-jit --without-valgrind \
        --enable-pcntl --enable-posix --enable-sockets --enable-ctype --enable-tokenizer
    make -C "$1/source" -j"$(nproc)" install
}

# usage: write_php_ini BIN-DIRECTORY
# PHP reads the php.ini beside its binary.
write_php_ini() {
    local directory name
    directory=$("$1/php-config" --extension-dir)
    {
        echo "extension_dir=\"$directory\""
        for name in pcntl posix sockets curl openssl ffi; do
            [ ! -e "$directory/$name.so" ] || echo "extension=$name"
        done
    } >"$1/php.ini"
}
