//! Whether a function asks for the sign of something that follows from an id, as code with signed coordinates does.

use super::taint;
use crate::ir::{BinaryOp, Expr, ExprKind, Function, Query, Ty};

pub fn are_tested(function: &Function) -> bool {
    let is_id = |expr: &Expr| matches!(expr.kind, ExprKind::Query(Query::GlobalId, _));
    taint::reaches(&function.body, is_id, |ty| *ty == Ty::I32, sign_tested)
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
