//! Keeps the branches that choose among barriers, here called *decisions*, apart from all other branches.
//!
//! PoCL adds a barrier where it thinks that the way to a conditional one starts, and assumes that there is one such place. The
//! optimiser makes several, if it threads an earlier branch through a decision or makes one `switch` of a decision and a later
//! branch. So a barrier goes between any two such. The optimiser would also merge the barriers that both ways of a decision
//! start or end in, so one of the ways gets an [`Effect::NoMerge`].

use super::{Pass, is_rejoin, is_straight, plain_exit};
use crate::ir::{self, Block, Effect, Jump, Stmt, StmtKind};

/// What has come since the last barrier, apart from straight code.
#[derive(Clone, Copy, PartialEq)]
pub enum Since {
    Nothing,
    Decision,
    OtherBranch,
}

impl Pass<'_> {
    /// Takes a block whose regions are closed, so that the whole group takes each of its plain exits.
    pub(super) fn isolate_decisions(&self, block: &mut Block, mut since: Since) {
        for mut stmt in std::mem::take(block) {
            let has_barrier = stmt.any(&mut is_any_barrier);
            if is_any_barrier(&stmt) {
                since = Since::Nothing;
            } else if has_barrier && matches!(stmt.kind, StmtKind::Block(..)) {
                stmt.blocks_mut(&mut |body| self.isolate_decisions(body, since));
            } else if !is_straight(&stmt) && !self.tests_for_failure(&stmt) && Jump::of(&stmt).is_none() {
                let decides = has_barrier || plain_exit(&stmt).is_some();
                let next = if decides { Since::Decision } else { Since::OtherBranch };
                block.extend((since != Since::Nothing && since != next).then(|| self.effect(Effect::Rejoin)));
                since = next;
                if has_barrier {
                    stmt.blocks_mut(&mut |inner| self.isolate_decisions(inner, Since::Decision));
                }
            }
            if let StmtKind::If(_, then, otherwise) = &mut stmt.kind {
                let both_meet = ir::any_stmt(then, &mut is_any_barrier) && ir::any_stmt(otherwise, &mut is_any_barrier);
                self.keep_barriers(then, both_meet);
                self.keep_barriers(otherwise, false);
            }
            // The mark costs each item a cycle, so a loop has it on the ways in and out, and not on each trip.
            let is_left = has_barrier && stmt.label().is_some();
            block.extend((is_left && stmt.is_loop()).then(|| self.effect(Effect::NoMerge)));
            block.push(stmt);
            block.extend(is_left.then(|| self.effect(Effect::NoMerge)));
        }
    }

    /// Marks both ends of an arm with a barrier, if the other way has one too or may have, as when the arm jumps.
    fn keep_barriers(&self, arm: &mut Block, both_meet: bool) {
        let jump = arm.pop_if(|last| Jump::of(last).is_some());
        if both_meet || jump.is_some() && ir::any_stmt(arm, &mut is_any_barrier) {
            arm.insert(0, self.effect(Effect::NoMerge));
            arm.push(self.effect(Effect::NoMerge));
        }
        arm.extend(jump);
    }
}

fn is_any_barrier(stmt: &Stmt) -> bool {
    stmt.is_barrier() || is_rejoin(stmt)
}
