//! Fills an array that serves as a stack only as far as it is used.
//!
//! Rust makes a search of a tree start with `[0; 64]`, where C leaves the array unset. Such an array lies in memory, and filling it
//! can take longer than the search. So the array gets a mark, below which its elements are set.
//!
//! ```text
//! stack = [blank; 64]            filled = 0
//! stack[top] = node        =>    while filled < top { stack[filled] = blank; filled += 1 }
//!                                stack[top] = node; filled = max(filled, top + 1)
//! node = stack[top]              node = if top < filled { stack[top] } else { blank }
//! ```
//!
//! A CPU fills a short array in less time than it takes to keep the mark, so there such an array is filled at once after all.

use crate::ir::build::{rewrite, temporary, undefined, variable, when};
use crate::ir::{self, BinaryOp, Builtin, Expr, ExprKind, Function, Label, Query, Stmt, StmtKind, Ty, Usage, VarId};

/// The shortest array that is filled lazily. A shorter one is filled about as fast as its mark is kept.
const MIN_LEN: u64 = 16;
/// The most that a CPU fills at once.
const MAX_EAGER_BYTES: u64 = 1024;

/// Rewrites a function's stacks, and returns the loops that fill gaps, which seldom run.
pub fn run(function: &mut Function) -> Vec<Label> {
    let first = function.labels;
    let is_long = |ty: &Ty| matches!(ty, Ty::Array(element, len) if element.is_scalar() && (MIN_LEN..i32::MAX as u64).contains(len));
    let arrays: Vec<VarId> = function.vars.iter().filter(|(_, var)| is_long(&var.ty)).map(|(id, _)| id).collect();
    for array in arrays {
        if is_stack(function, array) {
            fill_lazily(function, array);
        }
    }
    (first..function.labels).map(Label).collect()
}

/// The index, if this is an element of the array.
fn index_into(expr: &Expr, array: VarId) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Index(of, index) if of.as_var() == Some(array) => Some(index),
        _ => None,
    }
}

/// Whether the array is only filled whole and used by element, and some index is a variable that counts down.
fn is_stack(function: &Function, array: VarId) -> bool {
    let (mut falling, mut fills) = (Vec::new(), 0);
    ir::walk(&function.body, &mut |stmt| {
        let StmtKind::Assign(place, value) = &stmt.kind else { return };
        let Some(var) = place.as_var() else { return };
        fills += u32::from(var == array && matches!(value.kind, ExprKind::Repeat(_)));
        let subtracts = &mut |expr: &Expr| match &expr.kind {
            ExprKind::Binary(BinaryOp::Sub, from, _) => from.mentions(var),
            ExprKind::Builtin(Builtin::ExactSub, args) => args[0].mentions(var),
            _ => false,
        };
        falling.extend(value.any(subtracts).then_some(var));
    });

    let usage = Usage::of(function);
    // An index is evaluated several times, so it must not come from memory.
    let reads_memory = &mut |part: &Expr| match part.kind {
        ExprKind::Var(var) => var == array || usage[var].escapes,
        _ => part.is_place(),
    };
    let (mut mentions, mut elements, mut is_popped) = (0, 0, false);
    ir::walk_exprs(&function.body, &mut |expr| {
        mentions += u32::from(expr.as_var() == Some(array));
        if let Some(index) = index_into(expr, array).filter(|index| !index.any(reads_memory)) {
            elements += 1;
            is_popped |= falling.iter().any(|&top| index.mentions(top));
        }
    });
    let is_a_result = ir::any_stmt(&function.body, &mut |stmt| {
        stmt.assigned() == Some(array) && !matches!(stmt.kind, StmtKind::Assign(..))
    });
    is_popped
        && fills > 0
        && mentions == fills + elements
        && !(usage[array].escapes || usage[array].is_param || is_a_result)
}

fn fill_lazily(function: &mut Function, array: VarId) {
    let Function { vars, body, labels, span, .. } = function;
    let (whole, name, span) = (variable(vars, array, *span), vars[array].name.clone(), *span);
    let blank = temporary(vars, &format!("{name}_blank"), whole.ty.part(0).clone(), span);
    let filled = temporary(vars, &format!("{name}_filled"), Ty::U32, span);
    let number = |value| Expr::constant(value, Ty::U32, span);
    let is_eager = (whole.ty.device_size() <= MAX_EAGER_BYTES)
        .then(|| Expr::new(ExprKind::Query(Query::SerialItems, 0), Ty::Bool, span));
    let or_eager = |is_set: Expr| match is_eager.clone() {
        Some(is_eager) => Expr::new(ExprKind::Or(is_eager.into(), is_set.into()), Ty::Bool, span),
        None => is_set,
    };
    let mut guard_reads = |expr: &mut Expr| {
        expr.walk_mut(&mut |expr| {
            if let Some(index) = index_into(expr, array) {
                let is_set = or_eager(index.clone().cast(Ty::U32).binary(BinaryOp::Lt, filled.clone()));
                *expr = is_set.select(expr.take(), blank.clone());
            }
        });
    };
    rewrite(body, &mut |mut stmt, out| match &mut stmt.kind {
        StmtKind::Assign(place, Expr { kind: ExprKind::Repeat(value), .. }) if place.as_var() == Some(array) => {
            guard_reads(value);
            out.push(Stmt::assign(blank.clone(), value.take()));
            out.push(Stmt::assign(whole.clone(), undefined(whole.ty.clone(), span)));
            out.push(Stmt::assign(filled.clone(), number(0)));
            let all_blank = Expr::new(ExprKind::Repeat(blank.clone().into()), whole.ty.clone(), span);
            out.extend(is_eager.clone().map(|is_eager| when(is_eager, vec![Stmt::assign(whole.clone(), all_blank)])));
        }
        StmtKind::Assign(place, value) if let Some(index) = index_into(place, array) => {
            let (index, label) = (index.clone().cast(Ty::U32), Label::fresh(labels));
            guard_reads(value);
            let has_no_gap = or_eager(filled.clone().binary(BinaryOp::Ge, index.clone()));
            let gap = vec![
                when(has_no_gap, vec![Stmt::new(StmtKind::Break(label), span)]),
                Stmt::assign(whole.clone().index(filled.clone()), blank.clone()),
                Stmt::assign(filled.clone(), filled.clone().binary(BinaryOp::Add, number(1))),
            ];
            let mark = ExprKind::Builtin(Builtin::Max, vec![filled.clone(), index.binary(BinaryOp::Add, number(1))]);
            out.extend([Stmt::new(StmtKind::Loop(label, gap), span), stmt]);
            out.push(Stmt::assign(filled.clone(), Expr::new(mark, Ty::U32, span)));
        }
        _ => {
            stmt.exprs_mut(&mut guard_reads);
            out.push(stmt);
        }
    });
}
