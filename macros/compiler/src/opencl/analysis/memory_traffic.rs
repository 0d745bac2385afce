//! How much a kernel's items load from buffers.

use super::unroll::trip_count;
use crate::ir::places::{PlaceUse, space_of, visit_stmt_places};
use crate::ir::{self, Program, Space, Stmt, StmtKind};

/// Whether a kernel's items each go through a stretch of a buffer, as in a matrix product. Such items share a cache.
pub fn walks_memory(program: &Program) -> bool {
    let mut is_walk = |stmt: &Stmt| match &stmt.kind {
        StmtKind::For(each) => trip_count(each).is_none() && ir::any_stmt(&each.body, &mut loads_from_a_buffer),
        StmtKind::Loop(_, body) => ir::any_stmt(body, &mut loads_from_a_buffer),
        _ => false,
    };
    let functions = program.reachable();
    functions.into_iter().any(|id| ir::any_stmt(&program.module.functions[id].body, &mut is_walk))
}

fn loads_from_a_buffer(stmt: &Stmt) -> bool {
    let mut loads = false;
    visit_stmt_places(stmt, &mut |place, how| loads |= how == PlaceUse::Load && space_of(place) == Space::Global);
    loads
}
