//! Statements, and the joins of the paths through them.

use super::Analysis;
use crate::bounds::knowledge::{Mark, Origin, Path, Reason, TermId};
use crate::bounds::proof::{Hypothesis, Range};
use crate::ir::{self, Expr, FaultKind, Label, Stmt, StmtKind, VarId};

/// With more ways out of one block than this, all that it assigns is forgotten, so that the work stays linear.
const MAX_EXITS: usize = 64;

/// A block or a loop that is being walked.
pub struct JoinPoint {
    label: Label,
    start: Mark,
    exits: Vec<Path>,
    /// What a loop supposes of its variables.
    pub hypotheses: Vec<(VarId, Hypothesis)>,
}

impl<'a> Analysis<'a> {
    /// Walks a block, and says whether control may run off its end.
    pub(super) fn block(&mut self, block: &'a [Stmt]) -> bool {
        block.iter().all(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &'a Stmt) -> bool {
        self.position += 1;
        match &stmt.kind {
            StmtKind::Assign(place, value) => {
                if let Some(var) = place.as_var() {
                    let term = self.stored(value);
                    self.knowledge.assign(var, term);
                } else {
                    self.visit(value);
                    place.operands(&mut |operand| self.visit(operand));
                    stmt.assigned().into_iter().for_each(|var| self.forget(var, Origin::Unknown));
                }
            }
            StmtKind::Call { result, .. } | StmtKind::Effect { result, .. } => {
                stmt.exprs(&mut |arg| self.visit(arg));
                let origin = if let StmtKind::Call { .. } = stmt.kind { Origin::Unknown } else { Origin::Memory };
                result.iter().for_each(|&var| self.forget(var, origin));
            }
            StmtKind::Reserve(_) | StmtKind::Print(_) => {}
            StmtKind::Check(condition, fault) => {
                let condition = self.integer(condition);
                if fault.kind == FaultKind::Index {
                    self.mark_sizes(condition);
                }
                self.check(stmt, condition);
            }
            StmtKind::Fault(_) => {
                // Without it, a helper could end without a result.
                if self.is_entry {
                    self.decide(stmt, Range::POSSIBLE, self.guard <= Origin::Ids, self.guard);
                }
                return false;
            }
            StmtKind::If(condition, then, otherwise) => return self.branch(condition, then, otherwise),
            StmtKind::Block(label, body) => {
                self.enter(*label, Vec::new());
                if self.block(body) {
                    self.exit(*label);
                }
                return self.leave(body);
            }
            StmtKind::Loop(label, body) => return self.uncounted_loop(*label, body),
            StmtKind::For(each) => return self.counted_loop(each),
            StmtKind::Break(label) => {
                self.exit(*label);
                return false;
            }
            StmtKind::Continue(label) => {
                self.repeat(*label);
                return false;
            }
            StmtKind::Return(_) => return false,
        }
        true
    }

    fn branch(&mut self, condition: &'a Expr, then: &'a [Stmt], otherwise: &'a [Stmt]) -> bool {
        let condition = self.integer(condition);
        let (start, outer) = (self.knowledge.mark(), self.guard);
        let mut paths = Vec::new();
        for (truth, arm) in [(true, then), (false, otherwise)] {
            self.knowledge.assume(condition, truth, Reason::Branch);
            self.guard = self.knowledge.origin(condition);
            if self.block(arm) {
                if !truth && paths.is_empty() {
                    return true;
                }
                paths.push(self.knowledge.path_since(start));
            }
            self.knowledge.undo(start);
        }
        self.guard = outer;
        self.join(paths, Some(condition))
    }

    pub(super) fn enter(&mut self, label: Label, hypotheses: Vec<(VarId, Hypothesis)>) {
        self.scopes.push(JoinPoint { label, start: self.knowledge.mark(), exits: Vec::new(), hypotheses });
    }

    fn scope(&self, label: Label) -> usize {
        self.scopes.iter().rposition(|scope| scope.label == label).expect("a jump has a target")
    }

    /// Records that control leaves the scope of this label from here.
    pub(super) fn exit(&mut self, label: Label) {
        let at = self.scope(label);
        let scope = &mut self.scopes[at];
        if scope.exits.len() <= MAX_EXITS {
            scope.exits.push(self.knowledge.path_since(scope.start));
        }
    }

    /// Records that control goes back to the head of this loop from here.
    pub(super) fn repeat(&mut self, label: Label) {
        let scope = &self.scopes[self.scope(label)];
        for (var, hypothesis) in scope.hypotheses.clone() {
            let range = self.knowledge.arriving(self.knowledge.var(var), scope.start);
            self.knowledge.ranges.confirm(hypothesis, range);
        }
        self.invariants.arrive(label, |var| self.knowledge.arriving(self.knowledge.var(var), scope.start).fixed);
    }

    /// Goes back to the start of the innermost scope.
    pub(super) fn rewind(&mut self) {
        self.knowledge.undo(self.scopes[self.scopes.len() - 1].start);
    }

    /// Goes on after the innermost scope, which has this body, if anything leaves it.
    pub(super) fn leave(&mut self, body: &'a [Stmt]) -> bool {
        let JoinPoint { start, exits, .. } = self.scopes.pop().expect("a scope was entered");
        self.knowledge.undo(start);
        if exits.len() <= MAX_EXITS {
            return self.join(exits, None);
        }
        ir::walk(body, &mut |stmt| stmt.assigned().into_iter().for_each(|var| self.forget(var, Origin::Unknown)));
        true
    }

    /// Goes on from the end of any of these paths, which all start here.
    fn join(&mut self, mut paths: Vec<Path>, condition: Option<TermId>) -> bool {
        if paths.iter().any(|path| !path.is_impossible()) {
            paths.retain(|path| !path.is_impossible());
        }
        match &paths[..] {
            [] => return false,
            [only] => {
                self.knowledge.follow(only);
                return true;
            }
            _ => {}
        }
        let mut vars: Vec<VarId> = paths.iter().flat_map(Path::assigned).collect();
        vars.sort_unstable();
        vars.dedup();
        let (followed, dropped): (Vec<VarId>, Vec<VarId>) = vars.into_iter().partition(|&var| self.is_followed(var));

        let mut values = vec![Vec::new(); followed.len()];
        let start = self.knowledge.mark();
        for path in paths.iter().filter(|_| !followed.is_empty()) {
            self.knowledge.follow(path);
            for (&var, values) in followed.iter().zip(&mut values) {
                let term = self.knowledge.var(var);
                values.push((term, self.knowledge.arriving(term, start)));
            }
            self.knowledge.undo(start);
        }
        for (var, values) in followed.into_iter().zip(values) {
            let term = self.knowledge.merge(&values, condition);
            self.knowledge.assign(var, term);
        }
        dropped.into_iter().for_each(|var| self.forget(var, Origin::Unknown));
        true
    }

    /// Whether a variable is an integer that may still be wanted. Most are temporaries of one arm.
    fn is_followed(&self, var: VarId) -> bool {
        super::values::int_of(&self.function.vars[var].ty).is_some()
            && (self.usage[var].assignments() > 1 || self.last_mentions[var] >= self.position)
    }

    pub(super) fn forget(&mut self, var: VarId, origin: Origin) {
        let term = self.unknown(&self.function.vars[var].ty, origin);
        self.knowledge.assign(var, term);
    }
}
