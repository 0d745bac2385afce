//! Loops. The body is walked once, so each variable that it assigns needs a term that is right for every iteration.

use std::collections::BTreeMap;

use oxcl_interface::proof::Op;

use super::Analysis;
use super::values::int_of;
use crate::bounds::knowledge::{Origin, Reason, TermId, TermKind, U64, values_of};
use crate::bounds::proof::{Hypothesis, Range};
use crate::ir::{self, BinaryOp, Builtin, Expr, ExprKind, For, Label, Stmt, StmtKind, Ty, VarId};

/// How a loop's body assigns to one variable.
#[derive(Default)]
struct Updates<'a> {
    count: u32,
    /// How many of the assignments can only bring a natural number nearer to zero.
    shrinking: u32,
    /// Whether an assignment seems to raise the variable, or to lower it. This only chooses what is worth supposing.
    rises: bool,
    falls: bool,
    /// The last assignment that adds or subtracts, outside any inner loop.
    stride: Option<Stride<'a>>,
}

#[derive(Clone, Copy)]
struct Stride<'a> {
    op: Op,
    by: &'a Expr,
    /// Whether every iteration that is followed by another takes this stride.
    is_certain: bool,
}

/// An induction variable: one that is `first ± steps * by`.
struct Induction {
    var: VarId,
    first: TermId,
    op: Op,
    by: TermId,
    is_certain: bool,
}

impl<'a> Analysis<'a> {
    pub(super) fn uncounted_loop(&mut self, label: Label, body: &'a [Stmt]) -> bool {
        let hypotheses = self.head(label, updates(body, false));
        self.enter(label, hypotheses);
        if self.block(body) {
            self.repeat(label);
        }
        self.leave(body)
    }

    pub(super) fn counted_loop(&mut self, each: &'a For) -> bool {
        let (start, end) = (self.integer(&each.start), self.integer(&each.end));
        self.mark_sizes(start);
        self.mark_sizes(end);
        if each.inclusive && each.end.ty == Ty::I32 && !each.end.is_wrapping() {
            let range = self.knowledge.range(end);
            self.note_small(&each.end, range);
        }
        let continues =
            ir::any_stmt(&each.body, &mut |stmt| matches!(stmt.kind, StmtKind::Continue(to) if to == each.label));
        let mut updates = updates(&each.body, !continues);
        updates.entry(each.counter).or_default();
        let inductions: Vec<_> = updates.keys().filter_map(|&var| self.induction(var, &updates)).collect();
        inductions.iter().for_each(|induction| _ = updates.remove(&induction.var));
        updates.remove(&each.counter);
        let hypotheses = self.head(each.label, updates);
        self.enter(each.label, hypotheses);

        let int = self.knowledge.int(start);
        let origin = self.knowledge.origin(start).max(self.knowledge.origin(end)).max(Origin::Ids);
        let counter = self.knowledge.unknown(int, origin);
        self.knowledge.assign(each.counter, counter);
        self.knowledge.order(start, counter, false, Reason::Fact);
        self.knowledge.order(counter, end, !each.inclusive, Reason::Branch);
        for induction in &inductions {
            let (now, first) = (self.knowledge.cast(counter, U64), self.knowledge.cast(start, U64));
            let mut steps = self.knowledge.binary(Op::Sub, now, first);
            if !induction.is_certain {
                let (most, fewer) = (steps, self.knowledge.unknown(U64, Origin::Loop));
                self.knowledge.order(fewer, most, false, Reason::Fact);
                steps = fewer;
            }
            self.advance(induction, steps);
        }
        if self.block(&each.body) {
            self.repeat(each.label);
        }

        self.rewind();
        for induction in &inductions {
            let steps = self.trip_count(start, end, each.inclusive);
            self.advance(induction, steps);
        }
        self.exit(each.label);
        self.leave(&each.body)
    }

    fn induction(&mut self, var: VarId, all: &BTreeMap<VarId, Updates<'a>>) -> Option<Induction> {
        let Updates { count: 1, stride: Some(Stride { op, by, is_certain }), .. } = all[&var] else { return None };
        let first = self.knowledge.var(var);
        let changes = by.any(&mut |expr| match expr.kind {
            ExprKind::Var(var) => all.contains_key(&var) || self.usage[var].escapes,
            ExprKind::Deref(_) | ExprKind::LocalMemory(_) => true,
            // It might not be evaluated, and then what it takes for granted need not hold.
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem, ..) | ExprKind::Builtin(Builtin::Given, _) => true,
            _ => false,
        });
        if changes || first == TermId::UNDEFINED || !matches!(by.ty, Ty::Int(_)) {
            return None;
        }
        let records = std::mem::replace(&mut self.records, false);
        let by = self.integer(by);
        self.records = records;
        Some(Induction { var, first, op, by, is_certain })
    }

    fn advance(&mut self, induction: &Induction, steps: TermId) {
        let steps = self.knowledge.cast(steps, self.knowledge.int(induction.first));
        let distance = self.knowledge.binary(Op::Mul, steps, induction.by);
        let value = self.knowledge.binary(induction.op, induction.first, distance);
        self.knowledge.assign(induction.var, value);
    }

    /// Some number of iterations, up to all of them.
    fn trip_count(&mut self, start: TermId, end: TermId, inclusive: bool) -> TermId {
        let (start, end) = (self.knowledge.range(start), self.knowledge.range(end));
        let ranges = &mut self.knowledge.ranges;
        let distance = ranges.apply(Op::Sub, end, start);
        let all = ranges.apply(Op::Add, distance, Range::point(inclusive.into()));
        let most = ranges.apply(Op::Max, all, Range::point(0));
        let range = ranges.apply(Op::Le, Range::of(values_of(U64)), most);
        self.knowledge.fresh(TermKind::Leaf, U64, Origin::Loop, range)
    }

    /// Gives each variable the term that it has at the head of any iteration.
    fn head(&mut self, label: Label, all: BTreeMap<VarId, Updates>) -> Vec<(VarId, Hypothesis)> {
        let mut hypotheses = Vec::new();
        for (var, updates) in all {
            let first = self.knowledge.var(var);
            let Some(int) = int_of(&self.function.vars[var].ty).filter(|_| first != TermId::UNDEFINED) else {
                self.forget(var, Origin::Loop);
                continue;
            };
            let (all_values, initial) = (Range::of(values_of(int)), self.knowledge.range(first));
            if updates.shrinking == updates.count && initial.fixed.lo >= 0 {
                let natural = self.knowledge.ranges.apply(Op::Ge, all_values, Range::point(0));
                let head = self.knowledge.fresh(TermKind::Leaf, int, Origin::Loop, natural);
                self.knowledge.order(head, first, false, Reason::Fact);
                self.knowledge.assign(var, head);
                continue;
            }
            let mut range = all_values;
            if updates.falls
                && int.bits == 64
                && let Some(guess) = self.invariants.guess(label, var, initial.fixed)
            {
                range = self.knowledge.ranges.apply(Op::Eq, range, Range::of(guess));
            }
            for (op, is_hopeless) in [(Op::Ge, updates.falls), (Op::Le, updates.rises)] {
                let guess = self.knowledge.ranges.apply(op, all_values, initial);
                if !is_hopeless
                    && !initial.is_unbounded
                    && guess != all_values
                    && let Some(hypothesis) = self.knowledge.ranges.suppose(guess)
                {
                    range = self.knowledge.ranges.apply(op, range, hypothesis.range);
                    hypotheses.push((var, hypothesis));
                }
            }
            let origin = Origin::Loop.max(self.knowledge.origin(first));
            let head = self.knowledge.fresh(TermKind::Leaf, int, origin, range);
            self.knowledge.assign(var, head);
        }
        hypotheses
    }
}

/// How a loop's body assigns to each variable. `is_certain` says that the body runs to its end whenever the loop goes
/// on.
fn updates(body: &[Stmt], is_certain: bool) -> BTreeMap<VarId, Updates<'_>> {
    let mut all = BTreeMap::new();
    collect(body, Some(is_certain), &mut all);
    all
}

/// Adds a block's assignments to `all`. `is_certain` is absent inside an inner loop.
fn collect<'a>(block: &'a [Stmt], is_certain: Option<bool>, all: &mut BTreeMap<VarId, Updates<'a>>) {
    for stmt in block {
        if let Some(var) = stmt.assigned() {
            let updates = all.entry(var).or_default();
            updates.count += 1;
            match &stmt.kind {
                StmtKind::Assign(place, value) if place.as_var().is_some() => updates.add(var, value, is_certain),
                _ => (updates.rises, updates.falls) = (true, true),
            }
        }
        let is_loop = stmt.is_loop();
        stmt.blocks(&mut |inner| collect(inner, is_certain.filter(|_| !is_loop).map(|_| false), all));
    }
}

impl<'a> Updates<'a> {
    fn add(&mut self, var: VarId, value: &'a Expr, is_certain: Option<bool>) {
        let Ty::Int(int) = value.ty else { return (self.rises, self.falls) = (true, true) };
        let (op, by) = match &value.kind {
            ExprKind::Binary(op, a, by) if a.as_var() == Some(var) => (*op, &**by),
            ExprKind::Binary(op @ (BinaryOp::Add | BinaryOp::Mul), by, b) if b.as_var() == Some(var) => (*op, &**by),
            ExprKind::Deref(_) | ExprKind::Index(..) | ExprKind::Undefined => {
                return (self.rises, self.falls) = (true, true);
            }
            _ => return,
        };
        let is_positive = !int.signed || by.as_const().is_some_and(|bits| int.value(bits) > 0);
        match op {
            BinaryOp::Shr | BinaryOp::Rem | BinaryOp::BitAnd => self.shrinking += 1,
            BinaryOp::Div if is_positive => self.shrinking += 1,
            BinaryOp::Add | BinaryOp::Sub => {
                let op = if op == BinaryOp::Add { Op::Add } else { Op::Sub };
                self.stride = is_certain.map(|is_certain| Stride { op, by, is_certain });
            }
            _ => {}
        }
        self.rises |= is_positive && matches!(op, BinaryOp::Add | BinaryOp::Mul | BinaryOp::Shl);
        self.falls |= is_positive && matches!(op, BinaryOp::Sub | BinaryOp::Div | BinaryOp::Shr);
    }
}
