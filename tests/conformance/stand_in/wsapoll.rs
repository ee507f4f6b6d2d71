//! WSAPoll, as strict as its documentation.

use std::io;
use std::time::Duration;

use poll::backend::wsapoll::{POLLERR, POLLHUP, POLLNVAL, POLLRDNORM, POLLWRNORM, PollFd, Winsock, WsaPoll};
use poll::backend::{Descriptor, Probe};

use super::{file_type, poll_all};

const WSAEINVAL: i32 = 10022;

pub fn open() -> crate::Subject {
    (Box::new(WsaPoll::<StandIn>::default()), Probe::default())
}

struct StandIn;

impl Winsock for StandIn {
    fn poll(entries: &mut [PollFd], milliseconds: i32) -> io::Result<usize> {
        if entries.iter().any(|entry| entry.events & !(POLLRDNORM | POLLWRNORM) != 0)
            || !entries.iter().any(|entry| Self::is_socket(entry.socket))
        {
            return Err(io::Error::from_raw_os_error(WSAEINVAL));
        }
        let flag = |condition, flag| if condition { flag } else { 0 };
        let asked = entries.iter().map(|entry| {
            let reading = flag(entry.events & POLLRDNORM != 0, libc::POLLIN);
            let writing = flag(entry.events & POLLWRNORM != 0, libc::POLLOUT);
            (entry.socket as Descriptor, reading | writing | libc::POLLRDHUP)
        });
        let found = poll_all(asked, u64::try_from(milliseconds).ok().map(Duration::from_millis))?;
        for (entry, found) in entries.iter_mut().zip(found) {
            let has = |flags| found & flags != 0;
            let ended = has(libc::POLLRDHUP | libc::POLLHUP);
            // Any disconnect is `POLLHUP`, and the least that Windows gives with it is nothing.
            entry.revents = flag(has(libc::POLLIN) && !ended, POLLRDNORM)
                | flag(has(libc::POLLOUT) && !has(libc::POLLERR), POLLWRNORM)
                | flag(ended, POLLHUP)
                | flag(has(libc::POLLERR), POLLERR)
                | flag(has(libc::POLLNVAL), POLLNVAL);
        }
        Ok(entries.iter().filter(|entry| entry.revents != 0).count())
    }

    fn is_socket(handle: usize) -> bool {
        file_type(handle as Descriptor) == Some(libc::S_IFSOCK)
    }
}

#[test]
fn a_pipe_is_refused_by_name() {
    use crate::support::{READ, descriptor};

    let (reader, _writer) = io::pipe().unwrap();
    let error = crate::rig(open(), poll::reactor::Target::Announced).try_add(descriptor(&reader), READ).unwrap_err();
    assert_eq!(error.code(), poll::error::Code::Invalid);
    assert!(error.to_string().contains("not an open socket"), "{error}");
}
