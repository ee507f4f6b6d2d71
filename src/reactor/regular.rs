//! Finds the *regular*: a descriptor that alone makes the backend ready, pass after pass, beside the probe.
//!
//! That is a listener whose connections serve one request each. Every pass would take two system
//! calls, one for the new connection and one for the listener. With both in the probe it takes one.

use crate::backend::{Event, Token};

/// About as many calls as it costs to move a descriptor out of the backend and back.
const PRICE_OF_A_MOVE: u8 = 8;

#[derive(Default)]
pub struct Regular {
    /// The backend's only event beside the probe, so many times in a row.
    candidate: Option<(Token, u8)>,
    /// It stays in the probe until its credit is used up: the calls that it has saved, less those it has cost.
    kept: Option<(Token, u8)>,
}

impl Regular {
    #[inline]
    pub fn is(&self, token: Token) -> bool {
        self.kept.is_some_and(|(kept, credit)| kept == token && credit > 0)
    }

    /// True also once its credit is used up.
    pub fn was(&self, token: Token) -> bool {
        self.kept.is_some_and(|(kept, _)| kept == token)
    }

    /// Call after a pass whose probe had so many entries beside the backend. Returns a new regular.
    #[inline(always)]
    pub fn note_pass(&mut self, entries: usize, from_probe: &[Event], from_backend: &[Event]) -> Option<Token> {
        if let Some((token, credit @ 1..)) = self.kept {
            if entries == 1 {
                self.kept = Some((token, credit - 1));
            } else if from_backend.is_empty() && from_probe.iter().any(|event| event.token == token) {
                self.kept = Some((token, PRICE_OF_A_MOVE.min(credit + 1)));
            }
        }
        if from_backend.is_empty() { None } else { self.note_visit(from_backend) }
    }

    fn note_visit(&mut self, from_backend: &[Event]) -> Option<Token> {
        let earlier = self.candidate.take();
        let [Event { token, .. }] = *from_backend else { return None };
        let visits = earlier.filter(|&(candidate, _)| candidate == token).map_or(1, |(_, visits)| visits + 1);
        if visits < PRICE_OF_A_MOVE {
            self.candidate = Some((token, visits));
            return None;
        }
        // The present one must be back in the backend first.
        if let Some((_, credit @ 1..)) = &mut self.kept {
            *credit = 0;
            return None;
        }
        Some(token)
    }

    pub fn keep(&mut self, token: Token) {
        self.kept = Some((token, PRICE_OF_A_MOVE));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::event::Events;

    const LISTENER: Event = Event { token: Token { slot: 0, generation: 0 }, events: Events::READ };
    const OTHER: Event = Event { token: Token { slot: 1, generation: 0 }, events: Events::READ };

    fn first_move(from_backend: &[&[Event]]) -> Option<usize> {
        let mut regular = Regular::default();
        from_backend.iter().cycle().take(100).position(|events| regular.note_pass(1, &[], events).is_some())
    }

    /// Each pass has the probe's entries and events.
    fn passes_kept(passes: &[(usize, &[Event])]) -> usize {
        let mut regular = Regular::default();
        regular.keep(LISTENER.token);
        let stays = |&&(entries, events): &&(usize, &[Event])| {
            regular.note_pass(entries, events, &[]);
            regular.is(LISTENER.token)
        };
        passes.iter().cycle().take(100).take_while(stays).count()
    }

    #[test]
    fn only_a_descriptor_that_keeps_coming_alone_is_moved() {
        assert_eq!(first_move(&[&[LISTENER]]), Some(7));
        assert_eq!(first_move(&[&[LISTENER], &[]]), Some(14));
        assert_eq!(first_move(&[&[LISTENER], &[LISTENER], &[OTHER]]), None);
        assert_eq!(first_move(&[&[LISTENER], &[LISTENER, OTHER]]), None);
    }

    #[test]
    fn one_leaves_before_the_next_comes() {
        let mut regular = Regular::default();
        regular.keep(LISTENER.token);
        assert_eq!((0..100).position(|_| regular.note_pass(2, &[], &[OTHER]).is_some()), Some(15));
        assert!(!regular.is(LISTENER.token) && regular.was(LISTENER.token));
    }

    #[test]
    fn it_stays_only_while_it_saves_calls() {
        assert_eq!(passes_kept(&[(1, &[LISTENER]), (2, &[LISTENER, OTHER])]), 100);
        assert_eq!(passes_kept(&[(1, &[LISTENER])]), 7);
        assert_eq!(passes_kept(&[(1, &[]), (2, &[OTHER])]), 14);
    }
}
