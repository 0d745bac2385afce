//! Guesses at the values that a variable has at the head of its loop, which one walk takes for granted and tests.
//!
//! The top of a stack both falls and rises, so its first value bounds nothing. Yet it stays small, since each push is checked.

use std::collections::HashMap;

use oxcl_interface::proof::{Interval, Op, SMALL};

use crate::bounds::proof::Range;
use crate::ir::{Label, VarId};

/// After this many walks nothing more is guessed, so that the work stays linear.
const MAX_WALKS: u32 = 3;

#[derive(Default)]
pub struct Invariants {
    walks: u32,
    loops: HashMap<Label, Vec<Invariant>>,
}

struct Invariant {
    var: VarId,
    /// This is absent once a guess has failed.
    guess: Option<Interval>,
    /// The values that have reached the head in this walk.
    arrivals: Interval,
}

impl Invariant {
    fn holds(&self) -> bool {
        self.guess.is_none_or(|guess| self.arrivals.within(guess))
    }

    /// Whether what has arrived is so much less than the guess that it may settle a check.
    fn can_improve(&self) -> bool {
        self.guess.is_some_and(|guess| Range::of(guess).is_unbounded && !Range::of(self.arrivals).is_unbounded)
    }
}

impl Invariants {
    /// The values that a variable which starts with these is taken to have. The first guess is that it stays small.
    pub fn guess(&mut self, label: Label, var: VarId, initial: Interval) -> Option<Interval> {
        let all = self.loops.entry(label).or_default();
        let at = all.iter().position(|invariant| invariant.var == var).unwrap_or_else(|| {
            let is_hopeful = self.walks == 0 && initial.within(SMALL);
            all.push(Invariant { var, guess: is_hopeful.then_some(SMALL), arrivals: initial });
            all.len() - 1
        });
        all[at].arrivals = initial;
        all[at].guess
    }

    /// Adds the values with which each variable goes back to the head of a loop.
    pub fn arrive(&mut self, label: Label, mut values: impl FnMut(VarId) -> Interval) {
        for invariant in self.loops.get_mut(&label).into_iter().flatten().filter(|it| it.guess.is_some()) {
            invariant.arrivals = Op::Hull.apply(invariant.arrivals, values(invariant.var));
        }
    }

    /// Ends a walk, and says whether its findings stand. Otherwise the guesses are now those for another.
    pub fn settle(&mut self) -> bool {
        self.walks += 1;
        let all = || self.loops.values().flatten();
        let (is_sound, is_last) = (all().all(Invariant::holds), self.walks >= MAX_WALKS);
        if is_sound && (is_last || !all().any(Invariant::can_improve)) {
            return true;
        }
        for invariant in self.loops.values_mut().flatten() {
            invariant.guess = match invariant.guess {
                _ if is_last || !invariant.holds() => None,
                _ if is_sound && invariant.can_improve() => Some(invariant.arrivals),
                guess => guess,
            };
        }
        false
    }
}
