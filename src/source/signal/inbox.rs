//! The signals that wait for one reader: a byte each in a pipe, which keeps their order.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicU16, Ordering::SeqCst};

use super::disposition::HIGHEST;
use crate::backend::Descriptor;
use crate::fork::Lineage;
use crate::source::pipe::Pipe;

pub struct Inbox {
    pipe: Pipe,
    waiting: [AtomicU16; HIGHEST as usize + 1],
    /// Each signal's part of the pipe, so that a storm of one leaves room for the others.
    share: AtomicU16,
    /// The earlier handler is not to get the signals that this takes.
    pub is_exclusive: bool,
    lineage: Lineage,
    process: u32,
}

impl Inbox {
    pub fn new(signals: usize, is_exclusive: bool) -> io::Result<Self> {
        Ok(Self {
            pipe: Pipe::new()?,
            waiting: [const { AtomicU16::new(0) }; HIGHEST as usize + 1],
            share: AtomicU16::new(share(signals)),
            is_exclusive,
            lineage: Lineage::current(),
            process: std::process::id(),
        })
    }

    pub fn divide_among(&self, signals: usize) {
        self.share.store(share(signals), SeqCst);
    }

    pub fn descriptor(&self) -> Descriptor {
        self.pipe.descriptor()
    }

    pub fn is_inherited(&self) -> bool {
        self.lineage.is_inherited()
    }

    /// For the handler. False, with nothing written, if the inbox is not that of `process`.
    pub fn accept(&self, signal: c_int, process: u32) -> bool {
        // A signal can reach a new child before its fork handlers have run, so the lineage is not enough.
        if process != self.process || self.is_inherited() {
            return false;
        }
        let (waiting, share) = (&self.waiting[signal as usize], self.share.load(SeqCst));
        let has_room = waiting.fetch_update(SeqCst, SeqCst, |count| (count < share).then_some(count + 1)).is_ok();
        if has_room && !self.pipe.put(signal as u8) {
            waiting.fetch_sub(1, SeqCst);
        }
        true
    }

    pub fn drain(&self) -> Vec<c_int> {
        let mut signals = self.pipe.take();
        // A byte that no handler has counted is someone's stray write.
        let uncount = |waiting: &AtomicU16| waiting.fetch_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok();
        signals.retain(|&signal| self.waiting.get(usize::from(signal)).is_some_and(uncount));
        signals.into_iter().map(c_int::from).collect()
    }
}

fn share(signals: usize) -> u16 {
    (Pipe::LEAST_CAPACITY / signals.max(1)) as u16
}
