//! The log's entries: a stack the first time that it blocks, and then a count for its place.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use super::stack::Stack;

/// A place in a library has many callers. So many of them are logged.
const MOST_STACKS_PER_PLACE: usize = 8;
/// The pauses between counts: the first, the second, and so on.
const COUNT_INTERVALS: [Duration; 4] =
    [Duration::from_secs(1), Duration::from_secs(5), Duration::from_secs(20), Duration::from_secs(60)];
/// After this long a stack is logged anew, since the log may have been rotated.
const MEMORY: Duration = Duration::from_secs(3600);

/// A file, a function, and a line if one call has blocked. Busy PHP code is caught at any of its lines.
type Key = (String, String, Option<u32>);

#[derive(Default)]
struct Place {
    /// The hashes of the stacks that have been logged since `first_seen`.
    stacks: Vec<u64>,
    first_seen: Duration,
    /// The slow turns that have not been logged: their number, the longest and the last one's line.
    repeats: u64,
    longest: Duration,
    line: u32,
}

/// Times are on the monotonic clock.
#[derive(Default)]
pub struct Reports {
    places: BTreeMap<Key, Place>,
    /// `None` while there are no repeats.
    count_due: Option<Duration>,
    counts_logged: usize,
}

impl Reports {
    /// Returns the entry for a slow turn, unless it is only counted.
    pub fn note(&mut self, stack: &Stack, blocked: Duration, was_in_call: bool, now: Duration) -> Option<String> {
        let mut frames = stack.frames.iter().skip_while(|frame| frame.is_internal);
        let innermost = frames.next().or(stack.frames.first())?;
        let key = (innermost.file.clone(), innermost.function.clone(), was_in_call.then_some(innermost.line));
        let callers = BuildHasherDefault::<DefaultHasher>::default().hash_one(frames.collect::<Vec<_>>());

        let place = self.places.entry(key).or_default();
        if place.stacks.is_empty() || now - place.first_seen > MEMORY {
            (place.stacks, place.first_seen) = (Vec::new(), now);
        }
        if place.stacks.len() < MOST_STACKS_PER_PLACE && !place.stacks.contains(&callers) {
            place.stacks.push(callers);
            return Some(entry(stack, blocked));
        }
        (place.repeats, place.longest, place.line) = (place.repeats + 1, place.longest.max(blocked), innermost.line);
        self.count_due.get_or_insert(now + COUNT_INTERVALS[self.counts_logged.min(COUNT_INTERVALS.len() - 1)]);
        None
    }

    #[inline]
    pub fn repeats_if_due(&mut self, now: Duration) -> Option<Vec<String>> {
        (self.count_due? <= now).then(|| self.repeats())
    }

    /// As `repeats_if_due`, but the first few counts need not be due. Some loops stop and run again all the time.
    pub fn repeats_early(&mut self, now: Duration) -> Option<Vec<String>> {
        (self.count_due? <= now || self.counts_logged < COUNT_INTERVALS.len()).then(|| self.repeats())
    }

    /// An entry for each place that has blocked again since the last count.
    #[cold]
    pub fn repeats(&mut self) -> Vec<String> {
        (self.count_due, self.counts_logged) = (None, self.counts_logged + 1);
        let repeated = self.places.iter_mut().filter(|(_, place)| place.repeats > 0);
        let count = |((file, ..), place): (&Key, &mut Place)| {
            let (repeats, longest) = (std::mem::take(&mut place.repeats), std::mem::take(&mut place.longest));
            let (process, plural) = (std::process::id(), if repeats == 1 { "" } else { "s" });
            let (line, longest) = (place.line, longest.as_millis());
            format!(
                "poll: process {process} had {repeats} more slow turn{plural} at {file}:{line}, of up to {longest} ms"
            )
        };
        repeated.map(count).collect()
    }
}

fn entry(stack: &Stack, blocked: Duration) -> String {
    let mut entry = format!("poll: process {} has blocked its loop for {} ms", std::process::id(), blocked.as_millis());
    for (depth, frame) in stack.frames.iter().enumerate() {
        let _ = write!(entry, "\n#{depth} {}:{} {}", frame.file, frame.line, frame.function);
    }
    if stack.omitted > 0 {
        let _ = write!(entry, "\n... and {} more", stack.omitted);
    }
    entry
}
