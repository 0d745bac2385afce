//! Follows a value forward through a block's assignments, in one pass. That is enough for a hint to the driver, but proves nothing.

use crate::ir::{self, BitSet, Expr, Stmt, StmtKind, Ty, Var};

/// Whether something that follows from a source is the operand which `sink` picks from an expression. It passes only through
/// variables of the types that `carries` accepts.
pub fn reaches(
    block: &[Stmt],
    is_source: impl Fn(&Expr) -> bool,
    carries: impl Fn(&Ty) -> bool,
    sink: fn(&Expr) -> Option<&Expr>,
) -> bool {
    let mut derived = BitSet::<Var>::default();
    ir::any_stmt(block, &mut |stmt| {
        let follows = |expr: &Expr| {
            expr.any(&mut |part| is_source(part) || part.as_var().is_some_and(|var| derived.contains(var)))
        };
        let mut found = false;
        stmt.exprs(&mut |expr| found |= expr.any(&mut |part| sink(part).is_some_and(follows)));
        if let StmtKind::Assign(place, value) = &stmt.kind
            && let Some(var) = place.as_var().filter(|_| carries(&value.ty) && follows(value))
        {
            derived.insert(var);
        }
        found
    })
}
