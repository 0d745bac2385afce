//! Moves the checks that stay in a short loop to its end, so that a GPU can have several iterations' loads in flight.
//!
//! ```text
//! for k in from..to {                 last = min(to, values.len); bad = 0
//!     check k < values.len            for k in from..last {
//!     i = columns[k]                      i = columns[k]
//!     check i < x.len          =>         bad = bad < x.len ? i : bad
//!     sum += values[k] * x[i]             i = min(i, x.len - 1)
//! }                                       sum += values[k] * x[i]
//!                                     }
//!                                     check bad < x.len
//!                                     if max(from, last) < to { check max(from, last) < values.len }
//! ```
//!
//! The fault is the same. After a bad index the loop goes on as if the buffer had held a good one, which is safe since
//! nothing else in it has seen that element, and allowed since a fault leaves buffers unspecified. A CPU, which predicts
//! the branch, leaves the loop at the bad index instead.

use crate::ir::{
    self, BinaryOp, Block, Builtin, Expr, ExprKind, For, Function, Int, Piece, Program, Query, Stmt, StmtKind, Ty,
    Usage, VarId,
};

use crate::ir::build::{spill, when};

struct Deferrer<'a> {
    function: &'a mut Function,
    usage: Usage,
    /// The pointer and the length of each slice parameter, with its number.
    slices: Vec<(u32, VarId, VarId)>,
    /// Variables that are the low halves of parameters, and those parameters.
    halves: Vec<(VarId, VarId)>,
    nonempty: Vec<u32>,
}

/// Defers the checks in the entry's loops, and returns the slice parameters that must now not be empty.
pub fn run(program: &mut Program) -> Vec<u32> {
    let params = (0..).zip(program.entry_params());
    let slices = params.filter_map(|(at, (_, vars))| Some((at, vars[0], *vars.get(1)?))).collect();
    let function = &mut program.module.functions[program.kernel.entry];
    if !ir::any_stmt(&function.body, &mut |stmt| matches!(stmt.kind, StmtKind::Check(..))) {
        return Vec::new();
    }
    let half = |stmt: &Stmt| match &stmt.kind {
        StmtKind::Assign(place, Expr { kind: ExprKind::Cast(whole), ty: Ty::I32, .. }) => {
            place.as_var().zip(whole.as_var())
        }
        _ => None,
    };
    let (usage, halves) = (Usage::of(function), function.body.iter().map_while(half).collect());
    let mut body = std::mem::take(&mut function.body);
    let mut deferrer = Deferrer { function, usage, slices, halves, nonempty: Vec::new() };
    deferrer.block(&mut body);
    deferrer.function.body = body;
    deferrer.nonempty
}

impl Deferrer<'_> {
    fn block(&mut self, block: &mut Block) {
        for mut stmt in std::mem::take(block) {
            stmt.blocks_mut(&mut |inner| self.block(inner));
            let (mut before, mut after) = (Vec::new(), Vec::new());
            if let StmtKind::For(each) = &mut stmt.kind
                && !each.inclusive
                && each.body.iter().all(is_plain)
            {
                let mut later = Vec::new();
                self.defer_counter(each, &mut before, &mut later);
                self.defer_loaded(each, &mut before, &mut after);
                after.append(&mut later);
            }
            block.extend(before.into_iter().chain([stmt]).chain(after));
        }
    }

    /// Ends the loop where its first statement, a check of the counter, would fail.
    fn defer_counter(&mut self, each: &mut For, before: &mut Block, after: &mut Block) {
        let Some(StmtKind::Check(Expr { kind: ExprKind::Binary(BinaryOp::Lt, counter, length), .. }, _)) =
            each.body.first().map(|stmt| &stmt.kind)
        else {
            return;
        };
        if counter.as_var() != Some(each.counter) || self.least_length(length).is_none() {
            return;
        }
        let length = (**length).clone();
        let mut check = each.body.remove(0);
        let start = self.store("first", each.start.clone(), before);
        let end = self.store("end", each.end.clone(), before);
        (each.start, each.end) =
            (start.clone(), self.store("good_end", extreme(Builtin::Min, end.clone(), length), before));
        let failing = extreme(Builtin::Max, start, each.end.clone());
        replace(&mut check, each.counter, &failing);
        let span = check.span;
        after.push(Stmt::new(StmtKind::If(failing.binary(BinaryOp::Lt, end), vec![check], Vec::new()), span));
    }

    /// Clamps an index that has just been loaded, if its check is the only one.
    fn defer_loaded(&mut self, each: &mut For, before: &mut Block, after: &mut Block) -> Option<()> {
        let mut checks = each.body.iter().enumerate().filter(|(_, stmt)| matches!(stmt.kind, StmtKind::Check(..)));
        let (Some((at, _)), None) = (checks.next(), checks.next()) else { return None };
        let [StmtKind::Assign(place, loaded), StmtKind::Check(condition, fault)] =
            [&each.body[at.checked_sub(1)?].kind, &each.body[at].kind]
        else {
            return None;
        };
        let ExprKind::Binary(BinaryOp::Lt, checked, length) = &condition.kind else { return None };
        let var = place.as_var().filter(|&var| checked.as_var() == Some(var) && !self.usage[var].escapes)?;
        let is_constant = |piece: &Piece| !matches!(piece, Piece::Value(value, _) if !self.is_fixed(value, Some(var)));
        let parameter = self.least_length(length)?;
        if !fault.message.pieces.iter().all(is_constant) || !self.is_seen_once(loaded, each, at - 1) {
            return None;
        }
        self.nonempty.extend(parameter);

        let (place, length, span, fails) =
            (place.clone(), (**length).clone(), place.span, condition.clone().inverted());
        let number = |value| Expr::constant(value, place.ty.clone(), span);
        let bad = self.store("first_bad", number(0), before);
        let first_bad = bad.clone().binary(BinaryOp::Lt, length.clone()).select(place.clone(), bad.clone());
        let clamped = extreme(Builtin::Min, place.clone(), length.binary(BinaryOp::Sub, number(1)));
        let leave = vec![Stmt::assign(bad.clone(), place.clone()), Stmt::new(StmtKind::Break(each.label), span)];
        let go_on = vec![Stmt::assign(bad.clone(), first_bad), Stmt::assign(place, clamped)];
        let is_cpu = Expr::new(ExprKind::Query(Query::SerialItems, 0), Ty::Bool, span);
        let either = Stmt::new(StmtKind::If(is_cpu, vec![when(fails, leave)], go_on), span);
        after.push(std::mem::replace(&mut each.body[at], either));
        replace(after.last_mut()?, var, &bad);
        Some(())
    }

    /// Whether the value that statement `at` loads is an unsigned element of a parameter, which differs with each iteration, and no other access of the
    /// loop can be to that parameter.
    fn is_seen_once(&self, loaded: &Expr, each: &For, at: usize) -> bool {
        let element = match &loaded.kind {
            ExprKind::Cast(element) if loaded.ty.host_layout() >= element.ty.host_layout() => element,
            _ => loaded,
        };
        let (ExprKind::Deref(pointer), Ty::Int(Int { signed: false, .. })) = (&element.kind, &element.ty) else {
            return false;
        };
        let source = self.parameter_of(pointer);
        let (mut uses, mut is_traced) = (0, true);
        ir::walk_exprs(&each.body, &mut |expr| match &expr.kind {
            ExprKind::Var(var) => uses += u32::from(Some(*var) == source),
            ExprKind::Deref(pointer) => is_traced &= self.parameter_of(pointer).is_some(),
            _ => {}
        });
        let mut follows = vec![each.counter];
        let does_follow = |follows: &[VarId], expr: &Expr| {
            follows.iter().any(|&var| expr.mentions(var))
                && !expr.any(&mut |part| matches!(part.kind, ExprKind::Select(..)))
        };
        for stmt in &each.body[..at] {
            let follower = matches!(&stmt.kind, StmtKind::Assign(place, value) if place.as_var().is_some() && does_follow(&follows, value));
            follows.retain(|&var| Some(var) != stmt.assigned());
            follows.extend(stmt.assigned().filter(|_| follower));
        }
        uses == 1 && is_traced && does_follow(&follows, pointer)
    }

    fn parameter_of(&self, pointer: &Expr) -> Option<VarId> {
        match &pointer.kind {
            ExprKind::Offset(from, _) => self.parameter_of(from),
            _ => pointer
                .as_var()
                .filter(|&var| self.slices.iter().any(|slice| slice.1 == var) && self.is_fixed(pointer, None)),
        }
    }

    /// Recognises a length that an index can be clamped to. It gives `Some(None)` for a constant that is not 0, and the
    /// parameter's number for a slice's length.
    fn least_length(&self, length: &Expr) -> Option<Option<u32>> {
        match &length.kind {
            ExprKind::Const(bits, _) => (1..=i32::MAX as u64).contains(bits).then_some(None),
            ExprKind::Cast(half) if half.ty == Ty::I32 && length.ty == Ty::U32 => self.least_length(half),
            ExprKind::Var(var) if self.is_fixed(length, None) => {
                let whole = self.halves.iter().find(|half| half.0 == *var).map_or(*var, |half| half.1);
                let is_kept = self.usage[whole].assignments() == 0;
                self.slices.iter().find(|slice| slice.2 == whole && is_kept).map(|slice| Some(slice.0))
            }
            _ => None,
        }
    }

    /// Whether an expression is made of what never changes, and perhaps of one other variable.
    fn is_fixed(&self, expr: &Expr, other: Option<VarId>) -> bool {
        !expr.any(&mut |expr| match expr.kind {
            ExprKind::Var(var) if Some(var) != other => {
                let (usage, is_half) = (self.usage[var], self.halves.iter().any(|half| half.0 == var));
                usage.escapes || usage.assignments() != u32::from(is_half)
            }
            ExprKind::Deref(_) | ExprKind::LocalMemory(_) => true,
            _ => false,
        })
    }

    fn store(&mut self, name: &str, mut value: Expr, block: &mut Block) -> Expr {
        spill(&mut self.function.vars, name, &mut value, block);
        value
    }
}

/// Whether a statement always goes on to the next unless it is a check, and nobody waits for it or reads its output.
fn is_plain(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::Effect { effect, .. } => !effect.synchronises(),
        kind => matches!(kind, StmtKind::Assign(..) | StmtKind::Check(..)),
    }
}

fn extreme(builtin: Builtin, a: Expr, b: Expr) -> Expr {
    let (ty, span) = (a.ty.clone(), a.span);
    Expr::new(ExprKind::Builtin(builtin, vec![a, b]), ty, span)
}

fn replace(stmt: &mut Stmt, var: VarId, by: &Expr) {
    stmt.exprs_mut(&mut |expr| {
        expr.walk_mut(&mut |expr| {
            if expr.as_var() == Some(var) {
                *expr = by.clone();
            }
        });
    });
}
