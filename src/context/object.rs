//! The context object, under either set of names.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use super::failure::{Failure, constructed_twice, unconstructed};
use super::place::ContextId;
use super::registry::{self, Registry};
use super::rules::Rules;
use super::statistics::Statistics;
use super::subject::{HandleSource, Subject};
use super::watcher::Watcher;
use crate::backend::Kind;
use crate::event::Events;
use crate::patch::slow_turn;
use crate::zend::{
    Instance, List, Native, Obj, Object, Owned, Resource, Thrown, Tracer, Value, check_exception, handlers, release,
};

#[derive(Default)]
pub struct Context {
    /// `None` until it is constructed.
    registry: Cell<Option<(ContextId, &'static Rules)>>,
}

impl Native for Context {
    handlers!(Context);

    fn release(&self) {
        if let Some((id, _)) = self.registry.take() {
            end_turn(id, |_| true);
            registry::close(id);
            release::now();
        }
    }

    fn trace(&self, tracer: &mut Tracer) {
        if let Some((id, _)) = self.registry.get() {
            tracer.reserve(registry::with(id, |registry| registry.held().count()));
            registry::with(id, |registry| registry.held().for_each(|watcher| tracer.object(watcher)));
        }
    }
}

impl Instance<Context> {
    /// `None` picks the system's best backend.
    pub fn construct(&self, kind: Option<Kind>, rules: &'static Rules) -> Result<(), Failure> {
        if self.is_constructed() {
            return Err(constructed_twice(self.object()).into());
        }
        self.registry.set(Some((registry::open(kind.unwrap_or_else(Kind::best), rules)?, rules)));
        Ok(())
    }

    pub fn is_constructed(&self) -> bool {
        self.registry.get().is_some()
    }

    #[inline]
    fn opened(&self) -> Result<(ContextId, &'static Rules), Thrown> {
        self.registry.get().ok_or_else(|| unconstructed(self.object()))
    }

    fn ask<R>(&self, question: impl FnOnce(&mut Registry) -> R) -> Result<R, Thrown> {
        Ok(registry::with(self.opened()?.0, question))
    }

    pub fn kind(&self) -> Result<Kind, Thrown> {
        self.ask(|registry| registry.kind())
    }

    /// `subject` asks the handle, and may run PHP code.
    #[inline]
    pub fn add(
        &self,
        handle: &Object,
        subject: impl FnOnce(&Object) -> Result<Subject, Failure>,
        events: Events,
        data: Option<&Value>,
    ) -> Result<Obj<Watcher>, Failure> {
        let (id, rules) = self.opened()?;
        let_go_of_retired(id, Registry::retire_closed_for_add)?;
        let watcher = Watcher::create(rules, handle, events, data);
        // No PHP code may run from here until the subject is registered: it could close the stream.
        let Subject { target, source, stream } = subject(handle)?;
        let stream = stream.as_ref().map(Resource::stream);
        registry::with(id, |registry| registry.add(target, source, stream, events, &watcher))?;
        Ok(watcher)
    }

    /// As `add`, for a handle whose source is ready after a delay. Timers come and go most often.
    #[inline(always)]
    pub fn add_timer<T: HandleSource + 'static>(
        &self,
        handle: &Object,
        timer: impl FnOnce() -> Result<Rc<T>, Thrown>,
        events: Events,
        data: Option<&Value>,
    ) -> Result<Obj<Watcher>, Failure> {
        let (id, rules) = self.opened()?;
        let_go_of_retired(id, Registry::retire_closed_for_add)?;
        let watcher = Watcher::create(rules, handle, events, data);
        let timer = timer()?;
        registry::with(id, |registry| registry.add_timer(&timer, events, &watcher))?;
        Ok(watcher)
    }

    /// A list of at most `limit` watchers, empty only at the timeout.
    #[inline]
    pub fn wait(&self, timeout: Option<Duration>, limit: usize) -> Result<Owned, Failure> {
        let (id, _) = self.opened()?;
        let_go_of_retired(id, Registry::retire_closed)?;
        if slow_turn::is_on() {
            slow_turn::end_turn();
        }
        let count = registry::with(id, |registry| registry.wait(timeout, limit));
        if slow_turn::is_on() {
            slow_turn::begin_turn();
        }
        let mut list = List::with_capacity(count?);
        registry::with(id, |registry| registry.deliver(&mut list));
        Ok(list.into())
    }

    /// The watchers that a close has retired and that the context still held.
    pub fn take_retired(&self) -> Result<Owned, Thrown> {
        self.ask(Registry::retire_closed)?;
        let mut list = List::with_capacity(self.ask(|registry| registry.retired.iter().count())?);
        self.ask(|registry| registry.retired.take_all().for_each(|watcher| list.push(watcher)))?;
        Ok(list.into())
    }

    /// How many watchers are active.
    pub fn count(&self) -> Result<usize, Thrown> {
        self.ask(Registry::count)
    }

    /// A list of the active watchers.
    pub fn watchers(&self) -> Result<Owned, Thrown> {
        let mut list = List::with_capacity(self.count()?);
        self.ask(|registry| registry.registered().for_each(|watcher| list.push(watcher.share())))?;
        Ok(list.into())
    }

    pub fn statistics(&self) -> Result<Statistics, Thrown> {
        self.ask(Registry::statistics)
    }

    pub fn end_turn(&self) -> Result<(), Thrown> {
        // A context that is not a loop's may have been left for good, without a word.
        end_turn(self.opened()?.0, |rules| rules.ends_its_turns);
        Ok(())
    }
}

/// Ends a context's turn. If another that `counts` is in a turn, this was a loop within it, and the time goes on.
fn end_turn(id: ContextId, counts: fn(&Rules) -> bool) {
    if registry::with(id, Registry::end_turn) && slow_turn::is_on() && !registry::is_any_in_turn(counts) {
        slow_turn::end_last_turn();
    }
}

/// Runs destructors, which may retire more, until nothing is left.
#[inline(always)]
fn let_go_of_retired(id: ContextId, retire_closed: impl Fn(&mut Registry)) -> Result<(), Thrown> {
    loop {
        registry::with(id, |registry| {
            retire_closed(registry);
            registry.release_retired();
        });
        if !release::now() {
            return Ok(());
        }
        check_exception()?;
    }
}
