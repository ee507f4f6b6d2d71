//! What poll(2) and WSAPoll share: the kernel keeps no set, and each call is given the whole list.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use super::{Backend, Descriptor, Event, Kind, Token};
use crate::event::Events;

/// A system call that takes a list of descriptors.
pub trait ListCall {
    const KIND: Kind;
    type Entry;

    /// Refuses a descriptor that the call cannot poll.
    fn admit(_descriptor: Descriptor) -> io::Result<()> {
        Ok(())
    }

    fn entry(descriptor: Descriptor, interest: Events) -> Self::Entry;

    fn descriptor(entry: &Self::Entry) -> Descriptor;

    /// Returns the number of entries that have an answer.
    fn call(entries: &mut [Self::Entry], timeout: Option<Duration>) -> io::Result<usize>;

    /// What the last call found for an entry.
    fn answer(entry: &Self::Entry) -> Option<Events>;
}

/// Descriptors to ask about directly.
pub struct List<C: ListCall> {
    entries: Vec<C::Entry>,
    tokens: Vec<Token>,
    call: Call<C>,
}

/// As [`ListCall::call`].
pub type Call<C> = fn(&mut [<C as ListCall>::Entry], Option<Duration>) -> io::Result<usize>;

impl<C: ListCall> Default for List<C> {
    fn default() -> Self {
        Self::over(C::call)
    }
}

impl<C: ListCall> List<C> {
    /// Tests pass a stand-in for another system's call.
    pub fn over(call: Call<C>) -> Self {
        Self { entries: Vec::new(), tokens: Vec::new(), call }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn push(&mut self, descriptor: Descriptor, token: Token, interest: Events) {
        self.entries.push(C::entry(descriptor, interest));
        self.tokens.push(token);
    }

    pub fn clear(&mut self) {
        self.entries.clear();
        self.tokens.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// As [`Backend::wait`]; events come in the order of the list.
    #[inline]
    pub fn wait(&mut self, ready: &mut Vec<Event>, timeout: Option<Duration>) -> io::Result<()> {
        let count = (self.call)(&mut self.entries, timeout)?;
        let listed = self.entries.iter().zip(&self.tokens);
        ready.extend(listed.filter_map(|(entry, &token)| Some(Event { token, events: C::answer(entry)? })).take(count));
        Ok(())
    }
}

/// A list that lasts from wait to wait.
pub struct ListBackend<C: ListCall> {
    list: List<C>,
    positions: HashMap<Descriptor, usize>,
}

impl<C: ListCall> Default for ListBackend<C> {
    fn default() -> Self {
        List::default().into()
    }
}

impl<C: ListCall> From<List<C>> for ListBackend<C> {
    fn from(list: List<C>) -> Self {
        Self { list, positions: HashMap::new() }
    }
}

impl<C: ListCall> Backend for ListBackend<C> {
    fn kind(&self) -> Kind {
        C::KIND
    }

    fn add(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        C::admit(descriptor)?;
        self.positions.insert(descriptor, self.list.entries.len());
        self.list.push(descriptor, token, interest);
        Ok(())
    }

    fn modify(&mut self, descriptor: Descriptor, token: Token, interest: Events) -> io::Result<()> {
        let position = *self.positions.get(&descriptor).ok_or(io::ErrorKind::NotFound)?;
        self.list.entries[position] = C::entry(descriptor, interest);
        self.list.tokens[position] = token;
        Ok(())
    }

    fn remove(&mut self, descriptor: Descriptor) -> io::Result<()> {
        let position = self.positions.remove(&descriptor).ok_or(io::ErrorKind::NotFound)?;
        self.list.entries.swap_remove(position);
        self.list.tokens.swap_remove(position);
        if let Some(moved) = self.list.entries.get(position) {
            self.positions.insert(C::descriptor(moved), position);
        }
        Ok(())
    }

    fn wait(&mut self, ready: &mut Vec<Event>, timeout: Option<Duration>) -> io::Result<()> {
        self.list.wait(ready, timeout)
    }

    fn reset(&mut self) -> io::Result<()> {
        *self = List::over(self.list.call).into();
        Ok(())
    }
}
