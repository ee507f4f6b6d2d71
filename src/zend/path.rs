//! File names, as PHP's own functions take them.

use std::ffi::{CStr, CString};
use std::path::{Path, PathBuf};

use super::{Call, Class, Thrown, check_exception, sys};

impl Call<'_> {
    /// A path that means the same to the system as it does to this PHP thread.
    pub fn path(self, index: u32) -> Result<PathBuf, Thrown> {
        match self.string(index)?.as_bytes().unwrap_or_default() {
            [] => Err(self.argument_error(Class::value_error(), index, "must not be empty")),
            bytes if bytes.contains(&0) => {
                Err(self.argument_error(Class::value_error(), index, "must not contain any null bytes"))
            }
            bytes => Ok(base_directory().join(to_path(bytes))),
        }
    }
}

/// Each thread has a working directory that the system does not know of.
#[cfg(php_zts)]
fn base_directory() -> PathBuf {
    let mut buffer = [0_u8; 4097];
    // SAFETY: PHP writes at most that many bytes, or none if it fails.
    unsafe { sys::virtual_getcwd(buffer.as_mut_ptr().cast(), buffer.len() - 1) };
    to_path(buffer.split(|&byte| byte == 0).next().unwrap_or_default())
}

#[cfg(not(php_zts))]
fn base_directory() -> PathBuf {
    PathBuf::new()
}

fn to_path(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// The paths that `open_basedir` lists, unless it is off.
pub fn open_basedir() -> Option<Vec<PathBuf>> {
    // SAFETY: the setting is null or a C string, and no PHP code can change it before it is copied.
    let list = unsafe { (*sys::ext_php_rs_process_globals()).open_basedir.as_ref().map(|list| CStr::from_ptr(list)) };
    let list = to_path(list.filter(|list| !list.is_empty())?.to_bytes());
    Some(std::env::split_paths(&list).map(|path| base_directory().join(path)).collect())
}

/// Can run PHP code: PHP warns of a path that is too long.
pub fn is_within_open_basedir(path: &Path) -> Result<bool, Thrown> {
    let Ok(path) = CString::new(path.as_os_str().as_encoded_bytes()) else { return Ok(false) };
    // SAFETY: the path ends in a NUL.
    let status = unsafe { sys::php_check_open_basedir_ex(path.as_ptr(), 0) };
    check_exception().map(|()| status == 0)
}
