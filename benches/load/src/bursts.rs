//! A load in bursts: some connections all ask, and all their replies are awaited before the next ones ask.
//!
//! A message comes back to its sender. Its first byte can ask for more: `j` joins the room, `b` goes to the whole room
//! instead, and `q` ends the connection after the reply. Over HTTP a message is a GET, whose path comes back as the body.

use std::io;
use std::ops::RangeInclusive;

use crate::line::Line;

/// A message has room for its kind and serial number, and every framework takes it in one read.
pub const LENGTHS: RangeInclusive<usize> = 5..=8192;
const OPENING_AT_ONCE: usize = 100;
/// How many different paths are asked for. Few enough that a server's cache of parsed requests holds them.
const PATHS: usize = 101;

#[derive(Clone, Copy, PartialEq)]
pub enum Pattern {
    /// The next `active` connections each send a message.
    Echo,
    /// One of the first `active` connections sends a message to them all.
    Room,
    /// `active` new connections each send a message, and are closed by the server.
    Brief,
    /// `active` new connections each send a message, and stay open.
    Lasting,
}

pub struct Plan {
    pub pattern: Pattern,
    pub port: u16,
    pub connections: usize,
    pub active: usize,
    pub bytes: usize,
    pub tls: bool,
    pub http: bool,
}

/// Makes each message from a serial number, so that a late reply or one on the wrong connection shows.
struct Messages {
    http: bool,
    message: Vec<u8>,
    buffer: Vec<u8>,
}

impl Messages {
    fn say(&mut self, line: &mut Line, kind: u8, serial: usize) -> io::Result<()> {
        if self.http {
            let (path, connection) = (serial % PATHS, if kind == b'q' { "close" } else { "keep-alive" });
            let request = format!("GET /{path} HTTP/1.1\r\nHost: localhost\r\nConnection: {connection}\r\n\r\n");
            return line.say(request.as_bytes());
        }
        self.compose(kind, serial);
        line.say(&self.message)
    }

    fn hear(&mut self, line: &mut Line, kind: u8, serial: usize) -> io::Result<()> {
        if self.http {
            return line.hear_response(format!("/{}", serial % PATHS).as_bytes(), &mut self.buffer);
        }
        self.compose(kind, serial);
        line.hear(&self.message, &mut self.buffer)
    }

    fn compose(&mut self, kind: u8, serial: usize) {
        self.message[0] = kind;
        self.message[1..5].copy_from_slice(&(serial as u32).to_le_bytes());
    }
}

pub struct Bursts {
    plan: Plan,
    lines: Vec<Line>,
    messages: Messages,
    /// How many messages the bursts have sent.
    sent: usize,
}

impl Bursts {
    /// Opens the standing connections, with one exchange on each.
    pub fn open(plan: Plan) -> io::Result<Self> {
        let messages = Messages { http: plan.http, message: vec![b'.'; plan.bytes], buffer: vec![0; *LENGTHS.end()] };
        let mut bursts = Self { plan, lines: Vec::new(), messages, sent: 0 };
        let members = if bursts.plan.pattern == Pattern::Room { bursts.plan.active } else { 0 };
        for (kind, total) in [(b'j', members), (b'e', bursts.plan.connections)] {
            while bursts.lines.len() < total {
                let lines = bursts.greet(OPENING_AT_ONCE.min(total - bursts.lines.len()), kind)?;
                bursts.lines.extend(lines);
            }
        }
        Ok(bursts)
    }

    /// Runs one burst, and returns the number of replies.
    pub fn next(&mut self) -> io::Result<usize> {
        let Plan { pattern, connections, active, .. } = self.plan;
        let first = self.sent;
        match pattern {
            Pattern::Echo => {
                self.sent += active;
                (first..self.sent).try_for_each(|n| self.messages.say(&mut self.lines[n % connections], b'e', n))?;
                (first..self.sent).try_for_each(|n| self.messages.hear(&mut self.lines[n % connections], b'e', n))?;
            }
            Pattern::Room => {
                self.sent += 1;
                self.messages.say(&mut self.lines[first % active], b'b', first)?;
                self.lines[..active].iter_mut().try_for_each(|line| self.messages.hear(line, b'b', first))?;
            }
            Pattern::Brief => self.greet(active, b'q')?.into_iter().try_for_each(|mut line| line.hear_end())?,
            Pattern::Lasting => {
                let lines = self.greet(active, b'e')?;
                self.lines.extend(lines);
            }
        }
        Ok(active)
    }

    /// Checks that the standing connections are open and silent, and returns their number.
    pub fn close(mut self) -> io::Result<usize> {
        self.lines.iter_mut().try_for_each(Line::hear_nothing)?;
        Ok(self.lines.len())
    }

    /// Opens connections that each send a message, and waits for the replies.
    fn greet(&mut self, count: usize, kind: u8) -> io::Result<Vec<Line>> {
        let serials = self.sent..self.sent + count;
        self.sent = serials.end;
        let mut lines = Vec::with_capacity(count);
        for serial in serials.clone() {
            let mut line = Line::open(self.plan.port, self.plan.tls)?;
            self.messages.say(&mut line, kind, serial)?;
            lines.push(line);
        }
        lines.iter_mut().zip(serials).try_for_each(|(line, serial)| self.messages.hear(line, kind, serial))?;
        Ok(lines)
    }
}
