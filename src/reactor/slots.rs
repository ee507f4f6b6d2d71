//! The table of registrations, found by token or by descriptor.

use std::ops::{Index, IndexMut};
use std::time::Duration;

use super::descriptors::Descriptors;
use super::source::Source;
use crate::backend::{Descriptor, Token};
use crate::event::Events;

/// Fewer vacant slots than this are not worth giving back.
const LEAST_TO_GIVE_BACK: usize = 8192;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct State: u8 {
        /// On the list of changes. Outlives the registration, as the list's entry does.
        const CHANGED = 1;
        /// On the list of sources to inspect. Outlives the registration too.
        const TOUCHED = 2;
        /// Its changes may wait for the next pass.
        const DEFERS = 4;
        /// Its present interest has had its pass on trial.
        const TRIED = 8;
        /// Never blocks, so the kernel is not asked.
        const FILE = 16;
        /// A due timer, or a file.
        const READY_UNTIL_REPORTED = 32;
        /// The kernel has no registration and refuses one.
        const LOST = 64;
        /// In the backlog.
        const HELD = 128;
    }
}

impl State {
    #[inline]
    pub fn is_due_timer(self) -> bool {
        self & (Self::READY_UNTIL_REPORTED | Self::FILE) == Self::READY_UNTIL_REPORTED
    }
}

/// A registration's descriptor, by who serves it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Polled {
    Nothing,
    /// Nothing either: it is ready at a deadline.
    Clock,
    /// This registration's alone, and so fit for the backend.
    Own(Descriptor),
    /// As `Own`, for a socket that the program has accepted from.
    Listener(Descriptor),
    /// The number that it last had. Only the probe serves it.
    Borrowed(Descriptor),
    Shared(Descriptor),
}

impl Polled {
    pub fn descriptor(self) -> Option<Descriptor> {
        match self {
            Self::Borrowed(descriptor) | Self::Shared(descriptor) => Some(descriptor),
            _ => self.own_descriptor(),
        }
    }

    #[inline]
    pub fn own_descriptor(self) -> Option<Descriptor> {
        if let Self::Own(descriptor) | Self::Listener(descriptor) = self { Some(descriptor) } else { None }
    }

    pub fn renumbered(self, descriptor: Descriptor) -> Self {
        match self {
            Self::Nothing | Self::Clock => self,
            Self::Own(_) => Self::Own(descriptor),
            Self::Listener(_) => Self::Listener(descriptor),
            Self::Borrowed(_) => Self::Borrowed(descriptor),
            Self::Shared(_) => Self::Shared(descriptor),
        }
    }
}

pub struct Occupant<S> {
    pub source: S,
    pub polled: Polled,
}

pub struct Slot<S> {
    pub occupant: Option<Occupant<S>>,
    generation: u32,
    pub wanted: Events,
    /// What the backend has been told.
    pub installed: Events,
    /// What the present wait has found. Not empty means on the ready list.
    pub found: Events,
    pub state: State,
}

impl<S> Slot<S> {
    pub fn source(&self) -> Option<&S> {
        self.occupant.as_ref().map(|occupant| &occupant.source)
    }

    #[inline]
    pub fn polled(&self) -> Polled {
        self.occupant.as_ref().map_or(Polled::Nothing, |occupant| occupant.polled)
    }

    #[inline]
    pub fn own_descriptor(&self) -> Option<Descriptor> {
        self.polled().own_descriptor()
    }

    /// True if the backend may hear of it late or never. It must hear at once of a descriptor that may close
    /// unannounced, and only it can report an edge.
    #[inline]
    pub fn may_defer(&self) -> bool {
        self.state.contains(State::DEFERS) && !self.wanted.contains(Events::EDGE)
    }

    /// Its own descriptor, if the kernel has anything to say about it.
    #[inline]
    pub fn installable(&self) -> Option<Descriptor> {
        self.own_descriptor().filter(|_| !self.state.intersects(State::FILE | State::LOST))
    }
}

impl<S: Source> Slot<S> {
    /// For a timer, how long it runs.
    pub fn delay(&self) -> Option<Duration> {
        Some(self.source()?.schedule()?.delay.get())
    }
}

pub struct Slots<S> {
    slots: Vec<Slot<S>>,
    vacant: Vec<u32>,
    descriptors: Descriptors,
    /// Of a new slot. It is past that of any slot that has been given back.
    first_generation: u32,
    /// How many vacant slots are worth a look. It rises if they could not be given back.
    least_to_give_back: usize,
}

impl<S> Slots<S> {
    pub fn new() -> Self {
        let (slots, vacant, descriptors) = Default::default();
        Self { slots, vacant, descriptors, first_generation: 0, least_to_give_back: LEAST_TO_GIVE_BACK }
    }

    /// How many are occupied.
    #[inline]
    pub fn count(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    /// The slots that have a descriptor of their own.
    #[inline]
    pub fn with_descriptors(&self) -> &[u32] {
        self.descriptors.slots()
    }

    #[inline(always)]
    pub fn occupy(&mut self, polled: Polled, state: State, source: impl FnOnce() -> S) -> u32 {
        let index = self.vacant.pop().unwrap_or_else(|| self.grow());
        let slot = &mut self[index];
        slot.occupant.get_or_insert_with(|| Occupant { source: source(), polled });
        slot.state |= state;
        if let Some(descriptor) = polled.own_descriptor() {
            self.descriptors.insert(descriptor, index);
        }
        index
    }

    #[cold]
    fn grow(&mut self) -> u32 {
        // Room that is not used takes no memory, but each outgrown table stays resident.
        if self.slots.len() == self.slots.capacity() {
            self.slots.reserve(self.slots.len() * 3);
        }
        let (generation, none, state) = (self.first_generation, Events::empty(), State::empty());
        self.slots.push(Slot { occupant: None, generation, wanted: none, installed: none, found: none, state });
        self.slots.len() as u32 - 1
    }

    #[inline(always)]
    pub fn vacate(&mut self, index: u32) -> Option<S> {
        if let Some(descriptor) = self[index].own_descriptor() {
            self.descriptors.remove(descriptor, |moved| self.slots[moved as usize].own_descriptor());
        }
        self.vacant.push(index);
        let slot = &mut self[index];
        slot.generation = slot.generation.wrapping_add(1);
        slot.wanted = Events::empty();
        slot.state &= State::CHANGED | State::TOUCHED;
        slot.occupant.take().map(|occupant| occupant.source)
    }

    /// Gives many slots another descriptor at once, since one may take another's number. Returns
    /// those that claim a number which is taken: they are left with none.
    pub fn renumber(&mut self, changes: Vec<(u32, Polled)>) -> Vec<u32> {
        for &(index, _) in &changes {
            if let Some(descriptor) = self[index].own_descriptor() {
                self.descriptors.remove(descriptor, |moved| self.slots[moved as usize].own_descriptor());
            }
        }
        let mut refused = Vec::new();
        for (index, mut polled) in changes {
            match polled.own_descriptor() {
                Some(descriptor) if self.find(descriptor).is_some() => {
                    polled = Polled::Nothing;
                    refused.push(index);
                }
                Some(descriptor) => self.descriptors.insert(descriptor, index),
                None => {}
            }
            self[index].occupant.iter_mut().for_each(|occupant| occupant.polled = polled);
        }
        refused
    }

    /// True once a burst of registrations is over, and has left most of the table vacant.
    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.vacant.len() >= self.least_to_give_back && self.count() <= self.slots.len() / 8
    }

    /// Moves a registration into a vacant slot. `give_back` must follow.
    pub fn relocate(&mut self, from: u32, to: u32) {
        if let Some(descriptor) = self[from].own_descriptor() {
            self.descriptors.relocate(descriptor, to);
        }
        let [from, to] = self.slots.get_disjoint_mut([from as usize, to as usize]).expect("they are two slots");
        let lists = State::CHANGED | State::TOUCHED;
        (to.occupant, to.state) = (from.occupant.take(), (to.state & lists) | (from.state - lists));
        (to.wanted, to.installed) = (std::mem::take(&mut from.wanted), std::mem::take(&mut from.installed));
        (from.generation, from.state) = (from.generation.wrapping_add(1), from.state & lists);
    }

    /// Frees the vacant slots at the table's end, and has the lowest of the others used first.
    pub fn give_back(&mut self) {
        while let Some(slot) = self.slots.pop_if(|slot| slot.occupant.is_none()) {
            self.first_generation = self.first_generation.max(slot.generation);
        }
        self.slots.shrink_to_fit();
        self.vacant = self.indices().rev().filter(|&index| self[index].occupant.is_none()).collect();
        self.least_to_give_back = LEAST_TO_GIVE_BACK.max(self.vacant.len() + self.count().div_ceil(2));
    }

    #[inline]
    pub fn find(&self, descriptor: Descriptor) -> Option<u32> {
        self.descriptors.find(descriptor)
    }

    #[inline]
    pub fn has_had(&self, descriptor: Descriptor) -> bool {
        self.descriptors.has_had(descriptor)
    }

    /// Has `has_had` forget this number, unless a slot has it now.
    pub fn forget_past(&mut self, descriptor: Descriptor) {
        self.descriptors.forget_past(descriptor);
    }

    pub fn mark_listener(&mut self, descriptor: Descriptor) {
        if let Some(occupant) = self.find(descriptor).and_then(|index| self[index].occupant.as_mut()) {
            occupant.polled = Polled::Listener(descriptor);
        }
    }

    /// Where the slot stands in `with_descriptors`, which gains new ones at its end.
    pub fn position(&self, index: u32) -> Option<u32> {
        self.descriptors.position(self[index].own_descriptor()?)
    }

    #[inline]
    pub fn token(&self, index: u32) -> Token {
        Token { slot: index, generation: self[index].generation }
    }

    /// The token's slot, unless its registration has ended.
    #[inline]
    pub fn resolve(&self, token: Token) -> Option<u32> {
        self.slots.get(token.slot as usize).filter(|slot| slot.generation == token.generation).map(|_| token.slot)
    }

    /// Every slot, vacant or not.
    pub fn iter(&self) -> impl Iterator<Item = (Token, &Slot<S>)> {
        self.slots.iter().zip(0..).map(|(slot, index)| (Token { slot: index, generation: slot.generation }, slot))
    }

    /// Every index, vacant or not.
    pub fn indices(&self) -> std::ops::Range<u32> {
        0..self.slots.len() as u32
    }
}

impl<S> Index<u32> for Slots<S> {
    type Output = Slot<S>;

    #[inline]
    fn index(&self, index: u32) -> &Slot<S> {
        &self.slots[index as usize]
    }
}

impl<S> IndexMut<u32> for Slots<S> {
    #[inline]
    fn index_mut(&mut self, index: u32) -> &mut Slot<S> {
        &mut self.slots[index as usize]
    }
}
