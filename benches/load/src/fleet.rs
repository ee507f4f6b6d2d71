//! All the connections: which of them are busy, and which reconnect next.

use std::collections::VecDeque;
use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use mio::{Events, Poll, Token};

use crate::connection::{Connection, Progress};
use crate::nap::{PATIENCE, nap};
use crate::protocol::Protocol;
use crate::round::Round;

/// Connections that have yet to get their first reply. It is PHP's default backlog, so connecting never blocks.
const OPENING_AT_ONCE: usize = 32;
/// A prime, so that churn visits every slot, in scattered order.
const CHURN_STEP: u64 = 1_000_003;

pub struct Shape {
    pub port: u16,
    pub connections: usize,
    pub active: usize,
    pub churn_percent: f64,
}

#[derive(Default)]
struct Slot {
    connection: Option<Connection>,
    active: bool,
    opening: bool,
    /// Hangs up after the reply that it waits for.
    leaving: bool,
}

#[derive(PartialEq)]
enum Phase {
    Loading,
    Draining,
    Closing,
}

pub struct Fleet {
    shape: Shape,
    protocol: Protocol,
    poll: Poll,
    slots: Vec<Slot>,
    vacant: VecDeque<usize>,
    phase: Phase,
    opening: usize,
    /// Replies and ends of file that the server owes.
    awaited: usize,
    serial: u64,
    churned: u64,
    loaded_for: Duration,
    buffer: Vec<u8>,
}

impl Fleet {
    pub fn new(shape: Shape, protocol: Protocol) -> io::Result<Self> {
        let mut slots: Vec<Slot> = (0..shape.connections).map(|_| Slot::default()).collect();
        for nth in 0..shape.active {
            slots[nth * shape.connections / shape.active].active = true;
        }
        Ok(Self {
            vacant: (0..shape.connections).collect(),
            shape,
            protocol,
            poll: Poll::new()?,
            slots,
            phase: Phase::Draining,
            opening: 0,
            awaited: 0,
            serial: 0,
            churned: 0,
            loaded_for: Duration::ZERO,
            buffer: vec![0; 64 * 1024],
        })
    }

    pub fn open(&mut self) -> io::Result<Round> {
        self.drain(Round::begin())
    }

    pub fn load(&mut self, length: Duration) -> io::Result<Round> {
        let mut round = Round::begin();
        let mut events = Events::with_capacity(1024);
        self.phase = Phase::Loading;
        for index in 0..self.slots.len() {
            if self.slots[index].active {
                self.ask(index, &mut round)?;
            }
        }
        while let Some(left) = length.checked_sub(round.began.elapsed()) {
            self.churn(self.loaded_for + (length - left))?;
            self.turn(&mut events, &mut round)?;
        }
        self.loaded_for += length;
        self.phase = Phase::Draining;
        self.drain(round)
    }

    pub fn close(&mut self) -> io::Result<Round> {
        let round = Round::begin();
        self.phase = Phase::Closing;
        (0..self.slots.len()).try_for_each(|index| self.leave(index))?;
        self.drain(round)
    }

    fn drain(&mut self, mut round: Round) -> io::Result<Round> {
        let mut events = Events::with_capacity(1024);
        let mut last_heard = Instant::now();
        while self.awaited > 0 || !self.vacant.is_empty() {
            self.turn(&mut events, &mut round)?;
            if !events.is_empty() {
                last_heard = Instant::now();
            } else if last_heard.elapsed() > PATIENCE {
                return Err(io::Error::other(format!("the server left {} connections waiting", self.awaited)));
            }
        }
        Ok(round)
    }

    fn churn(&mut self, elapsed: Duration) -> io::Result<()> {
        let count = self.slots.len() as u64;
        let due = (elapsed.as_secs_f64() * self.shape.churn_percent / 100.0 * count as f64) as u64;
        while self.churned < due {
            self.churned += 1;
            self.leave((self.churned * CHURN_STEP % count) as usize)?;
        }
        Ok(())
    }

    fn turn(&mut self, events: &mut Events, round: &mut Round) -> io::Result<()> {
        while self.opening < OPENING_AT_ONCE
            && let Some(index) = self.vacant.pop_front()
        {
            let slot = &mut self.slots[index];
            slot.connection = Some(Connection::open(self.shape.port, self.poll.registry(), Token(index))?);
            (slot.opening, slot.leaving) = (true, false);
            self.opening += 1;
            round.opened += 1;
            self.ask(index, round)?;
        }
        match self.poll.poll(events, Some(Duration::ZERO)) {
            Err(error) if error.kind() == ErrorKind::Interrupted => Ok(()),
            Err(error) => Err(error),
            Ok(()) if events.is_empty() => {
                nap();
                Ok(())
            }
            Ok(()) => events.iter().try_for_each(|event| self.advance(event.token().0, round)),
        }
    }

    fn advance(&mut self, index: usize, round: &mut Round) -> io::Result<()> {
        let slot = &mut self.slots[index];
        let Some(connection) = &mut slot.connection else { return Ok(()) };
        match connection.advance(&self.protocol, &mut self.buffer, round)? {
            Progress::Nothing => {}
            Progress::Answered => {
                self.awaited -= 1;
                self.opening -= usize::from(std::mem::take(&mut slot.opening));
                if slot.leaving {
                    self.leave(index)?;
                } else if slot.active && self.phase == Phase::Loading {
                    self.ask(index, round)?;
                }
            }
            Progress::Closed => {
                self.awaited -= 1;
                round.closed += 1;
                slot.connection = None;
                if self.phase != Phase::Closing {
                    self.vacant.push_back(index);
                }
            }
        }
        Ok(())
    }

    fn ask(&mut self, index: usize, round: &mut Round) -> io::Result<()> {
        let connection = self.slots[index].connection.as_mut().expect("only an open connection asks");
        self.serial += 1;
        self.awaited += 1;
        connection.ask(&self.protocol, self.serial, round)
    }

    fn leave(&mut self, index: usize) -> io::Result<()> {
        let slot = &mut self.slots[index];
        slot.leaving = true;
        if let Some(connection) = slot.connection.as_mut().filter(|connection| connection.is_idle()) {
            connection.hang_up()?;
            self.awaited += 1;
        }
        Ok(())
    }
}
