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
    sed -e "s|^prefix=.*|prefix=\"$tree/usr\"|" -e "s|^php_cli_binary=NONE|php_cli_binary=\"$bin/php\"|" \
        -e '/^php_sapis=/d' "$tree/usr/bin/php-config$version" >"$bin/php-config"
    sed -e "s|^prefix=.*|prefix='$tree/usr'|" -e "s|^aclocaldir=.*|aclocaldir=/usr/share/aclocal|" \
        "$tree/usr/bin/phpize$version" >"$bin/phpize"
    chmod +x "$bin/php-config" "$bin/phpize"
}

# usage: install_zts_php DIRECTORY
# PHP 8.2, thread-safe, with Zend's assertions and leak reports, and as a library to embed.
install_zts_php() (
    need_packages build-essential pkg-config xz-utils libssl-dev libcurl4-openssl-dev libffi-dev libpcre2-dev
    cd "$1" || exit
    suite_apt deb-src bookworm update
    suite_apt deb-src bookworm source --download-only php8.2
    mkdir source
    tar -xf php8.2_*.orig.tar.xz -C source --strip-components=1
    cd source || exit
    # With static libraries, libtool compiles each file twice.
    ./configure CFLAGS=-g1 --prefix="$1" --disable-static --disable-all --with-external-pcre \
        --enable-zts --enable-debug --enable-embed --disable-cgi --disable-phpdbg \
        --enable-pcntl --enable-posix --enable-sockets --with-openssl --with-curl --with-ffi
    make -j"$(nproc)"
    make install
)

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
