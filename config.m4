dnl Lets phpize and PIE build the extension. cargo does the compiling: see Makefile.frag.

PHP_ARG_ENABLE([poll],
  [whether to enable poll],
  [AS_HELP_STRING([--enable-poll], [Enable poll])],
  [yes])

AC_ARG_VAR([CARGO], [Rust's build tool])
AC_ARG_VAR([LIBCLANG_PATH], [The directory that holds libclang])

if test "$PHP_POLL" != "no"; then
  poll_source=PHP_EXT_SRCDIR([poll])
  poll_rust_needed=`sed -n 's/^rust-version = "\(.*\)"/\1/p' "$poll_source/Cargo.toml"`
  poll_rust_help="The extension is written in Rust and needs version $poll_rust_needed or later.
Install it from https://rustup.rs, or name your cargo: ./configure CARGO=/path/to/cargo"

  AC_PATH_PROG([CARGO], [cargo], [], [$PATH$PATH_SEPARATOR$HOME/.cargo/bin])
  poll_rust=`"$CARGO" --version 2>/dev/null | cut -d ' ' -f 2`
  if test -z "$poll_rust"; then
    AC_MSG_ERROR([cargo was not found, or does not run. $poll_rust_help])
  fi
  AS_VERSION_COMPARE([$poll_rust], [$poll_rust_needed],
    [AC_MSG_ERROR([cargo $poll_rust is too old. $poll_rust_help])])

  dnl bindgen loads libclang to read PHP's headers. It looks in these places, or in LIBCLANG_PATH alone.
  AC_MSG_CHECKING([for libclang])
  poll_libclang=
  poll_places=
  if test -f "$LIBCLANG_PATH"; then
    poll_libclang=$LIBCLANG_PATH
  elif test -z "$LIBCLANG_PATH"; then
    poll_places="`llvm-config --libdir 2>/dev/null; echo "$LD_LIBRARY_PATH" | tr : ' '`
      `xcode-select --print-path 2>/dev/null | sed 's|.*|&/usr/lib &/Toolchains/*/usr/lib|'`
      /usr/lib* /usr/lib*/* /usr/lib*/*/lib* /usr/local/lib* /usr/local/llvm*/lib /opt/ooce/*/lib"
  fi
  for poll_directory in "$LIBCLANG_PATH" $poll_places; do
    for poll_file in "$poll_directory"/libclang.so* "$poll_directory"/libclang-[[0-9]]*.so* \
        "$poll_directory"/libclang.dylib; do
      test -f "$poll_file" && poll_libclang=$poll_file
    done
  done
  AC_MSG_RESULT([${poll_libclang:-no}])
  if test -z "$poll_libclang"; then
    AC_MSG_ERROR([libclang was not found. The build reads PHP's headers with it.
Install libclang-dev (Debian, Ubuntu), clang-devel (Fedora), clang-dev (Alpine) or llvm (FreeBSD),
or name its directory: ./configure LIBCLANG_PATH=/path/to/lib])
  fi

  if test ! -x "$PHP_EXECUTABLE"; then
    AC_MSG_ERROR([The build runs PHP's command-line binary, but $PHP_CONFIG names "$PHP_EXECUTABLE". Install it.])
  fi

  poll_int_size=`"$PHP_EXECUTABLE" -n -r 'echo PHP_INT_SIZE;'`
  if test "$poll_int_size" = 4; then
    AC_MSG_ERROR([poll needs a 64-bit system and a 64-bit PHP, but $PHP_EXECUTABLE is a 32-bit program.])
  fi

  dnl cargo runs build scripts in other directories, so the path must be absolute.
  poll_php_config=`command -v "$PHP_CONFIG"`
  PHP_EXPAND_PATH([$poll_php_config], [poll_php_config])
  POLL_CARGO_ENV="PHP='$PHP_EXECUTABLE' PHP_CONFIG='$poll_php_config'"
  test -n "$LIBCLANG_PATH" && POLL_CARGO_ENV="$POLL_CARGO_ENV LIBCLANG_PATH='$LIBCLANG_PATH'"
  dnl As in .cargo/config.toml, which cargo ignores in another build directory or beside RUSTFLAGS.
  AS_CASE([$host_os], [*musl*], [POLL_CARGO_ENV="$POLL_CARGO_ENV RUSTFLAGS='$RUSTFLAGS -Ctarget-feature=-crt-static'"])

  POLL_LIBRARY=libpoll.$SHLIB_SUFFIX_NAME
  POLL_SOURCES=`find "$poll_source/src" "$poll_source/build.rs" "$poll_source"/Cargo.* -type f | tr '\n' ' '`
  dnl From 8.6 on, PHP has this header and its functions itself.
  if test `"$PHP_CONFIG" --vernum` -lt 80600; then
    POLL_INSTALL_HEADER=install-poll-header
  fi

  PHP_MODULES="$PHP_MODULES \$(phplibdir)/poll.la"
  PHP_SUBST([CARGO])
  PHP_SUBST([POLL_CARGO_ENV])
  PHP_SUBST([POLL_INSTALL_HEADER])
  PHP_SUBST([POLL_LIBRARY])
  PHP_SUBST([POLL_SOURCES])
  PHP_ADD_BUILD_DIR([modules])
  PHP_ADD_MAKEFILE_FRAGMENT([$poll_source/Makefile.frag], [$poll_source], [.])

  dnl PHP's own test rule makes one run and unloads the extensions that many tests need. Ours takes its name.
  AC_CONFIG_COMMANDS([poll-test-rule], [sed 's/^test: all$/test-alone: all/' Makefile >Makefile.tmp && mv Makefile.tmp Makefile])
fi
