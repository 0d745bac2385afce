//! Which buffer parameters can be `restrict`.
//!
//! Rust lets no other argument reach a buffer's elements. But the items of a group reach them too, and the compiler would keep a
//! `restrict` value across the barrier at which it changes. So no barrier may lie between two accesses of a buffer that is written.

use crate::ir::places::base_of;
use crate::ir::{self, Access, Effects, Expr, ExprKind, Extent, Function, Stmt, Usage, VarId};

/// Whether a parameter of a kernel with these effects can be `restrict`.
pub fn is_exclusive(
    entry: &Function,
    usage: &Usage,
    effects: &Effects,
    (param, access, extent): (VarId, Access, Extent),
) -> bool {
    usage.is_fixed(param)
        && match access {
            Access::Read => true,
            Access::Write => {
                extent == Extent::Each || effects.barrier.is_none() || is_in_one_region(entry, usage, param)
            }
            Access::Atomic => false,
        }
}

/// Whether a pointer serves only for plain loads and stores, all of which are in statements that follow each other without a meeting.
fn is_in_one_region(entry: &Function, usage: &Usage, param: VarId) -> bool {
    let is_access =
        |expr: &Expr| matches!(&expr.kind, ExprKind::Deref(pointer) if base_of(pointer).as_var() == Some(param));
    let (mut accesses, mut is_borrowed) = (0, false);
    ir::walk_exprs(&entry.body, &mut |expr| match &expr.kind {
        ExprKind::AddressOf(place) => is_borrowed |= is_access(place.root()),
        _ => accesses += u32::from(is_access(expr)),
    });
    let uses = |stmt: &Stmt| {
        let mut found = false;
        ir::walk_exprs(std::slice::from_ref(stmt), &mut |expr| found |= is_access(expr));
        found
    };
    let region = entry.body.iter().position(uses).zip(entry.body.iter().rposition(uses));
    !is_borrowed
        && accesses == usage[param].reads
        && region.is_some_and(|(first, last)| !entry.body[first..=last].iter().any(Stmt::synchronises))
}
