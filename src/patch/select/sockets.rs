//! `socket_select()`.

use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use super::sets::Sets;
use super::{Arguments, NONE, fits_php, warn_of_failure};
use crate::backend::Descriptor;
use crate::patch::descriptor_limit;
use crate::patch::function::{Replaced, Replacement, replacement};
use crate::patch::socket::Socket;
use crate::zend::module::Startup;
use crate::zend::{Call, Owned, Value, sys};

/// The class `Socket`, once one has been seen.
static CLASS: AtomicPtr<sys::zend_class_entry> = AtomicPtr::new(ptr::null_mut());

replacement!(Select: c"socket_select" => run);

pub(super) fn start(module: &Startup) {
    CLASS.store(ptr::null_mut(), Relaxed);
    Select::install(module);
}

#[inline]
fn run(replaced: &mut Replaced) {
    let known_descriptor = |entry: &Value| match entry.as_object() {
        // SAFETY: `php_socket` starts with its descriptor.
        Some(object) if object.class().as_ptr() == CLASS.load(Relaxed) => unsafe { *object.container().cast() },
        _ => descriptor(entry).unwrap_or(NONE),
    };
    // SAFETY: looking at a socket runs no PHP code.
    if !unsafe { fits_php(replaced.call(), known_descriptor) }
        && let Some(result) = select(replaced.call())
    {
        replaced.set_result(result);
    }
}

/// `None` for anything but an open `Socket`. One whose stream is closed still has its number.
#[inline(never)]
fn descriptor(entry: &Value) -> Option<Descriptor> {
    // SAFETY: nothing runs during the borrow.
    let object = unsafe { entry.behind_reference() }.as_object()?;
    if object.class().as_ptr() != CLASS.load(Relaxed) {
        CLASS.store(Socket::of(object)?.object().class().as_ptr(), Relaxed);
    }
    // SAFETY: `php_socket` starts with its descriptor.
    Some(unsafe { *object.container().cast() }).filter(|&number| number >= 0)
}

/// `None` leaves the call to PHP, which throws for a wrong entry before it looks at the numbers. Runs PHP code.
#[inline(never)]
fn select(call: Call<'_>) -> Option<Owned> {
    // Parsing can raise a deprecation, which PHP would repeat.
    let has_wrong_entry = |index| {
        call.value(index).dereferenced().array_values().is_some_and(|mut all| all.any(|it| descriptor(&it).is_none()))
    };
    if (0..3).any(has_wrong_entry) {
        return None;
    }
    // SAFETY: they are among the specifiers that it takes.
    let Some(arguments) = (unsafe { Arguments::parse(call, c"a!a!a!l!|l") }) else { return Some(Owned::NULL) };
    let arrays = || arguments.arrays.into_iter().enumerate().filter_map(|(set, array)| Some((set, array?)));

    let mut sets = Sets::default();
    for (set, array) in arrays() {
        array.for_each(|entry| descriptor(entry).into_iter().for_each(|number| sets.insert(set, number)));
    }
    descriptor_limit::raise_if_near(sets.highest()?);

    let count = match sets.select(arguments.seconds, arguments.microseconds) {
        Ok(count) => count,
        Err(error) => {
            Socket::set_last_error(error.0);
            warn_of_failure(error, "");
            return Some(false.into());
        }
    };
    for (set, array) in arrays() {
        if let Some((ready, _)) = array.filter(|entry| descriptor(entry).is_some_and(|it| sets.contains(set, it))) {
            array.assign(ready);
        }
    }
    Some(count.into())
}
