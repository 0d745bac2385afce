//! Whether a function asks for the sign of something that follows from an id, as code with signed coordinates does.

use crate::ir::{self, BinaryOp, BitSet, Expr, ExprKind, Function, Query, StmtKind, Ty, Var};

pub fn are_tested(function: &Function) -> bool {
    let mut derived = BitSet::<Var>::default();
    ir::any_stmt(&function.body, &mut |stmt| {
        let follows = |expr: &Expr| {
            expr.any(&mut |part| match part.kind {
                ExprKind::Var(var) => derived.contains(var),
                _ => matches!(part.kind, ExprKind::Query(Query::GlobalId, _)),
            })
        };
        let mut found = false;
        stmt.exprs(&mut |expr| found |= expr.any(&mut |part| sign_tested(part).is_some_and(follows)));
        if let StmtKind::Assign(place, value) = &stmt.kind
            && let Some(var) = place.as_var().filter(|_| value.ty == Ty::I32 && follows(value))
        {
            derived.insert(var);
        }
        found
    })
}

/// The `i32` whose sign a comparison asks for.
fn sign_tested(expr: &Expr) -> Option<&Expr> {
    let (number, zero) = match &expr.kind {
        ExprKind::Binary(BinaryOp::Lt | BinaryOp::Ge, a, b) | ExprKind::Binary(BinaryOp::Gt | BinaryOp::Le, b, a) => {
            (a, b)
        }
        _ => return None,
    };
    (number.ty == Ty::I32 && zero.as_const() == Some(0)).then_some(number)
}
