//! `proc_open()`: the resource that it returns, and the moment between its fork and its exec.

#[cfg(unix)]
pub(super) use self::spawn::{end_request, start};
use crate::zend::{Call, Class, Thrown, sys};

impl Call<'_> {
    /// The ID of a process whose resource is open. Unlike `proc_get_status()`, it does not reap.
    pub fn process_id(self, index: u32) -> Result<i32, Thrown> {
        let Some(resource) = self.value(index).pointer_if::<sys::zend_resource>(sys::IS_RESOURCE) else {
            return Err(self.type_error(index, "resource"));
        };
        // SAFETY: the resource is alive, and closing it changes its type. A `php_process_handle` starts
        // with the ID, which has 32 bits on every system.
        let id = unsafe {
            ((*resource).type_ == sys::zend_fetch_list_dtor_id(c"process".as_ptr()))
                .then(|| (*resource).ptr.cast::<i32>().read())
        };
        id.ok_or_else(|| self.argument_error(Class::type_error(), index, "must be an open resource from proc_open()"))
    }
}

#[cfg(unix)]
mod spawn {
    use std::cell::Cell;

    use crate::patch::function::{Replaced, Replacement, replacement};
    use crate::source::signal;
    use crate::zend::module::Startup;
    use crate::zend::per_thread;

    per_thread! {
        /// Calls that have not returned. After a fatal error they never do.
        static UNFINISHED: Cell<usize> = Cell::new(0);
    }

    pub fn start(module: &Startup) {
        ProcOpen::install(module);
    }

    pub fn end_request() {
        (0..UNFINISHED.with(Cell::take)).for_each(|_| signal::end_spawn());
    }

    fn open(replaced: &mut Replaced) {
        UNFINISHED.with(|count| count.set(count.get() + 1));
        signal::begin_spawn();
        replaced.forward();
        signal::end_spawn();
        UNFINISHED.with(|count| count.set(count.get() - 1));
    }

    replacement!(ProcOpen: c"proc_open" => open);
}
