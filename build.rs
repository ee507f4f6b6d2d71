//! Tells the code which PHP it is built for, and the linker how to make a PHP extension.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    describe_system();
    #[cfg(feature = "php")]
    match obstacle() {
        Some(obstacle) => println!("cargo::error={obstacle}"),
        None => {
            describe_php();
            link_as_extension();
        }
    }
}

fn cargo_setting(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// Sets `kqueue` or `event_ports` for a system that has the interface.
fn describe_system() {
    println!("cargo::rustc-check-cfg=cfg(kqueue, event_ports, libkqueue)");
    match cargo_setting("CARGO_CFG_TARGET_OS").as_str() {
        "macos" | "freebsd" | "netbsd" | "openbsd" | "dragonfly" => println!("cargo::rustc-cfg=kqueue"),
        "illumos" | "solaris" => println!("cargo::rustc-cfg=event_ports"),
        _ => {}
    }
}

/// Why this build cannot give an extension that loads, if it cannot.
#[cfg(feature = "php")]
fn obstacle() -> Option<&'static str> {
    let php = ext_php_rs_build::find_php().expect("PHP was not found");
    if cargo_setting("CARGO_CFG_TARGET_POINTER_WIDTH") != "64" {
        Some("poll needs a 64-bit system, but this build is for a 32-bit target")
    } else if output_of(php, ["-n", "-r", "echo PHP_INT_SIZE;"]) == "4" {
        Some("poll needs a 64-bit system and a 64-bit PHP, but this PHP is a 32-bit program")
    } else if cargo_setting("CARGO_CFG_TARGET_ENV") == "musl" && links_libc_statically() {
        Some("with a static musl there can be no shared library: add -Ctarget-feature=-crt-static to RUSTFLAGS")
    } else {
        None
    }
}

/// Asks rustc, since cargo does not tell a build script of a target's default.
#[cfg(feature = "php")]
fn links_libc_statically() -> bool {
    let (target, flags) = (cargo_setting("TARGET"), cargo_setting("CARGO_ENCODED_RUSTFLAGS"));
    let arguments = ["--print=cfg", "--target", &target].into_iter().chain(flags.split_terminator('\x1f'));
    output_of(cargo_setting("RUSTC"), arguments).contains("\"crt-static\"")
}

#[cfg(feature = "php")]
fn output_of<'a>(program: impl AsRef<std::ffi::OsStr>, arguments: impl IntoIterator<Item = &'a str>) -> String {
    let mut command = std::process::Command::new(program);
    let output = command.args(arguments).output().unwrap_or_else(|error| panic!("{command:?} cannot be run: {error}"));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// Sets `php81` and so on up to the version at hand, `php_zts` and `php_debug`.
#[cfg(feature = "php")]
fn describe_php() {
    use ext_php_rs_build as php;

    php::emit_check_cfg();
    php::emit_rerun_if_env_changed();
    let info = php::find_php().and_then(|binary| php::PHPInfo::get(&binary)).expect("PHP cannot be run");
    php::emit_php_cfg_flags(info.zend_version().and_then(TryInto::try_into).expect("this PHP is not supported"));
    for (name, on) in [("php_zts", info.thread_safety()), ("php_debug", info.debug())] {
        if on.expect("`php -i` does not describe the build") {
            println!("cargo::rustc-cfg={name}");
        }
    }
}

#[cfg(feature = "php")]
fn link_as_extension() {
    match cargo_setting("CARGO_CFG_TARGET_OS").as_str() {
        "windows" => {}
        // PHP's symbols are found when PHP loads the library.
        "macos" => println!("cargo::rustc-link-arg-cdylib=-Wl,-undefined,dynamic_lookup"),
        // Stream hooks, signal handlers and the fork handler point into the library after PHP unloads it.
        _ => println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete"),
    }
}
