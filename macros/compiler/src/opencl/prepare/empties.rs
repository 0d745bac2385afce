//! Removes values that hold no information: C has no empty struct, and no array of length 0.

use la_arena::ArenaMap;

use super::build::{rewrite, take};
use crate::ir::{Expr, ExprKind, Function, FunctionId, Program, StmtKind};

pub fn run(program: &mut Program) {
    // For each function, which of its parameters are left.
    let mut kept = ArenaMap::<FunctionId, Vec<bool>>::default();
    for id in program.module.reachable(program.kernel.entry) {
        let Function { params, result, vars, body, .. } = &mut program.module.functions[id];
        if id != program.kernel.entry {
            kept.insert(id, params.iter().map(|&param| !vars[param].ty.is_empty()).collect());
            params.retain(|&param| !vars[param].ty.is_empty());
        }
        result.take_if(|ty| ty.is_empty());
        rewrite(body, &mut |mut stmt, out| {
            match &mut stmt.kind {
                StmtKind::Assign(place, _) if is_nothing(place) => return,
                StmtKind::Reserve(memory) if program.module.local_memory[*memory].ty.is_empty() => return,
                StmtKind::Call { result, function, args } => {
                    result.take_if(|result| vars[*result].ty.is_empty());
                    let mut kept = kept[*function].iter();
                    args.retain(|_| kept.next() == Some(&true));
                }
                StmtKind::Return(value) => _ = value.take_if(|value| value.ty.is_empty()),
                _ => {}
            }
            stmt.exprs_mut(clear);
            out.push(stmt);
        });
    }
}

/// Whether a value is empty, or is part of an element of an empty array. No access to that gets past its check.
fn is_nothing(expr: &Expr) -> bool {
    expr.ty.is_empty() || matches!(&expr.kind, ExprKind::Field(of, _) | ExprKind::Index(of, _) if is_nothing(of))
}

fn clear(expr: &mut Expr) {
    if is_nothing(expr) || matches!(&expr.kind, ExprKind::AddressOf(place) if is_nothing(place)) {
        take(expr);
    } else if let ExprKind::Offset(pointer, _) = &mut expr.kind
        && expr.ty.part(0).is_empty()
    {
        *expr = take(pointer);
        clear(expr);
    } else {
        expr.operands_mut(clear);
    }
}
