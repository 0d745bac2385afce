//! Keeps PoCL from sending a whole group the way of its first item.
//!
//! Where some paths to a statement pass a barrier and others do not, PoCL copies the rest of the kernel once for each
//! edge that leads there, and takes the choice between the copies to be the same for all items. So this valid kernel
//! stores from every item or from none, or hangs (seen in 3.1 and 7.1):
//!
//! ```c
//! barrier(…); if (uniform) return; barrier(…); if (varying) { if (bad) return; out[i] = x; }
//! ```
//!
//! It is right again if every branch that may vary closes at a barrier before such paths join, and another follows the
//! join, past which the optimiser cannot thread a later branch. This pass marks those places with [`Effect::Rejoin`], which
//! is a barrier on PoCL and nothing elsewhere. [`decisions`] then keeps the optimiser from undoing that.

mod decisions;

use decisions::Since;

use super::deferred_jumps::{DeferredJumps, has_exit};
use crate::ir::build::when;
use crate::ir::{
    self, BinaryOp, Block, Effect, Expr, ExprKind, Function, Jump, LocalMemoryId, Query, Stmt, StmtKind, Ty,
};
use crate::opencl::layout::is_array;
use crate::span::Span;

pub fn run(entry: &mut Function, failure_flags: Option<LocalMemoryId>) {
    if !ir::any_stmt(&entry.body, &mut Stmt::is_barrier) {
        return;
    }
    let (span, body) = (entry.span, std::mem::take(&mut entry.body));
    let mut pass = Pass { function: entry, failure_flags, span };
    let (mut body, tail) = pass.up_to_tail(body);
    if has_exit(&body) {
        pass.close(tail, Some(Jump::Return), &mut DeferredJumps::new(span), &mut body);
        pass.isolate_decisions(&mut body, Since::Nothing);
    } else {
        pass.isolate_decisions(&mut body, Since::Nothing);
        body.pop_if(|last| tail.is_empty() && is_rejoin(last));
        body.extend(tail);
    }
    entry.body = body;
}

struct Pass<'a> {
    function: &'a mut Function,
    failure_flags: Option<LocalMemoryId>,
    span: Span,
}

impl Pass<'_> {
    /// Finishes a block as far as its last barrier, and returns the rest separately.
    fn up_to_tail(&mut self, block: Block) -> (Block, Block) {
        let (mut out, mut region) = (Vec::new(), Vec::new());
        for stmt in block {
            if self.tests_for_failure(&stmt) {
                out.push(stmt);
                continue;
            }
            if !stmt.any(&mut Stmt::is_barrier) {
                region.push(stmt);
                continue;
            }
            self.before_barrier(std::mem::take(&mut region), &mut out);
            if stmt.is_barrier() {
                out.pop_if(|last| is_rejoin(last));
                out.push(stmt);
            } else {
                region = self.compound(stmt, &mut out);
            }
        }
        (out, region)
    }

    /// Whether a statement is the test that `group_exit` puts straight after a barrier, which is known to be uniform.
    fn tests_for_failure(&self, stmt: &Stmt) -> bool {
        let mut is_flags =
            |expr: &Expr| matches!(expr.kind, ExprKind::LocalMemory(memory) if Some(memory) == self.failure_flags);
        matches!(&stmt.kind, StmtKind::If(condition, ..) if condition.any(&mut is_flags))
    }

    /// Writes a region that a barrier follows. All items take the same jumps out of it, but they may branch on the way
    /// to one.
    fn before_barrier(&mut self, region: Block, out: &mut Block) {
        for stmt in region {
            if !has_exit(std::slice::from_ref(&stmt)) || plain_exit(&stmt).is_some() {
                out.push(stmt);
                continue;
            }
            let (mut jumps, mut closed) = (DeferredJumps::new(self.span), Vec::new());
            self.close(vec![stmt], None, &mut jumps, &mut closed);
            out.extend(jumps.reset().into_iter().chain(closed).chain(jumps.resume(None)));
        }
    }

    /// Writes a branch, a block or a loop that holds a barrier. Returns the jumps out of it, which now come after it.
    fn compound(&mut self, mut stmt: Stmt, out: &mut Block) -> Block {
        let repeats = stmt.label().filter(|_| stmt.is_loop());
        let (at_end, leave) = (repeats.map(Jump::Continue).or(stmt.label().map(Jump::Break)), repeats.map(Jump::Break));
        let mut jumps = DeferredJumps::new(self.span);
        let block_label = stmt.label().filter(|_| repeats.is_none());
        stmt.blocks_mut(&mut |block| {
            let (mut done, mut tail) = self.up_to_tail(std::mem::take(block));
            // All items take a last jump that all reach, or leave a loop that would otherwise bring them to a barrier.
            let is_uniform = |last: &Stmt| Jump::of(last).is_some() || leave.is_some() && plain_exit(last) == leave;
            let ends_uniformly = tail.split_last().is_some_and(|(last, before)| is_uniform(last) && !has_exit(before));
            let last = tail.pop_if(|_| ends_uniformly);
            let is_only_way_out = block_label.is_some_and(|label| !ir::breaks_to(&done, label));
            self.close(tail, at_end, &mut jumps, &mut done);
            if let Some((leave, is_pending)) = leave.zip(jumps.is_pending()) {
                done.push(when(is_pending, vec![Stmt::new(leave.kind(), self.span)]));
            }
            done.extend(last);
            // The one after the block serves, unless other jumps lead there too.
            done.pop_if(|last| is_only_way_out && is_rejoin(last));
            *block = done;
        });
        out.extend(jumps.reset());
        out.extend([stmt, self.effect(Effect::Rejoin)]);
        jumps.resume(leave)
    }

    /// Has all items meet at the end of a region, unless they cannot part in it.
    fn close(&mut self, mut region: Block, at_end: Option<Jump>, jumps: &mut DeferredJumps, out: &mut Block) {
        if region.iter().all(is_straight) {
            return out.extend(region);
        }
        let end = self.function.new_label();
        jumps.defer(&mut region, end, at_end, self.function);
        out.extend([Stmt::new(StmtKind::Block(end, region), self.span), self.effect(Effect::Rejoin)]);
    }

    fn effect(&self, effect: Effect) -> Stmt {
        Stmt::new(StmtKind::Effect { result: None, effect, args: Vec::new() }, self.span)
    }
}

fn is_rejoin(stmt: &Stmt) -> bool {
    matches!(stmt.kind, StmtKind::Effect { effect: Effect::Rejoin, .. })
}

/// The jump of a statement such as `if c { x = y; break }`, which has no other branch.
fn plain_exit(stmt: &Stmt) -> Option<Jump> {
    let StmtKind::If(_, then, otherwise) = &stmt.kind else { return Jump::of(stmt) };
    let (last, before) = then.split_last()?;
    Jump::of(last).filter(|_| otherwise.is_empty() && before.iter().all(is_straight))
}

/// Whether a statement is sure to compile to code without a branch.
fn is_straight(stmt: &Stmt) -> bool {
    let mut may_branch = |expr: &Expr| match &expr.kind {
        ExprKind::Select(..) | ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Builtin(..) => true,
        ExprKind::Query(query, _) => *query == Query::InRange,
        ExprKind::Cast(from) => from.ty.is_float(),
        ExprKind::Binary(op, a, _) => a.ty == Ty::Bool || a.ty.is_float() && *op == BinaryOp::Rem,
        _ => false,
    };
    match &stmt.kind {
        StmtKind::Assign(place, value) => {
            !place.ty.holds(is_array) && !place.any(&mut may_branch) && !value.any(&mut may_branch)
        }
        kind => matches!(kind, StmtKind::Reserve(_)),
    }
}
