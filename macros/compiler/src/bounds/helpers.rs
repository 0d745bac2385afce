//! Brings helpers into the entry, where what is known of the launch reaches them.

use std::collections::HashSet;

use la_arena::ArenaMap;

use crate::ir::{self, FunctionId, Int, Program, Stmt, StmtKind, Summaries, Ty};
use crate::simplify;

/// The most statements that inlining may bring the entry to.
const MAX_STATEMENTS: u64 = 8192;

/// A copy of the program without the helpers that check, that count in 64 bits or that may compute an index, if there are any.
pub fn inlined(program: &Program) -> Option<Program> {
    let (module, entry) = (&program.module, program.kernel.entry);
    let order = module.reachable(entry);
    if order.len() == 1 {
        return None;
    }
    let summaries = Summaries::new(module, entry);
    // The size of each chosen function, with those that it calls inlined.
    let mut sizes = ArenaMap::<FunctionId, u64>::new();
    let mut counting = HashSet::new();
    for id in order {
        let function = &module.functions[id];
        let (mut size, mut counts) = (0u64, false);
        ir::walk(&function.body, &mut |stmt| {
            let callee = if let StmtKind::Call { function, .. } = stmt.kind { Some(function) } else { None };
            size = size.saturating_add(*callee.and_then(|callee| sizes.get(callee)).unwrap_or(&1));
            counts |= is_long_loop(stmt) || callee.is_some_and(|callee| counting.contains(&callee));
        });
        counting.extend((counts && size <= 128).then_some(id));
        let gives_index = size <= 32 && function.result.as_ref().is_some_and(may_lead_to_index);
        if id == entry || summaries.function(id).faults.is_some() || gives_index || counting.contains(&id) {
            sizes.insert(id, size);
        }
    }
    let chosen: Vec<FunctionId> = sizes.iter().map(|(id, _)| id).filter(|&id| id != entry).collect();
    if chosen.is_empty() || sizes[entry] > MAX_STATEMENTS {
        return None;
    }
    let mut inlined = program.clone();
    simplify::inline(&mut inlined, &chosen).ok().map(|()| inlined)
}

/// Whether a loop has a 64-bit counter and no fixed end, as one over a slice does.
fn is_long_loop(stmt: &Stmt) -> bool {
    matches!(&stmt.kind, StmtKind::For(each)
        if matches!(each.end.ty, Ty::Int(Int { bits: 64, .. })) && each.end.as_const().is_none())
}

/// Whether a value may be an index, a guard for one, or hold one.
fn may_lead_to_index(ty: &Ty) -> bool {
    match ty {
        Ty::Bool | Ty::Int(_) | Ty::Pointer(_) => true,
        Ty::F32 | Ty::F64 | Ty::Array(..) => false,
        Ty::Struct(of) => of.fields.iter().any(|field| may_lead_to_index(&field.ty)),
    }
}
