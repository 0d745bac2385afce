//! Which loops to have unrolled: those that then index a private array by constants, so that it can live in registers.

use super::taint;
use crate::ir::places::{space_of, target_space};
use crate::ir::{self, Builtin, Expr, ExprKind, For, Space, Stmt, StmtKind, Ty};

const MAX_TRIP_COUNT: u64 = 64;
const MAX_STATEMENTS: u64 = 2048;

/// The limit for a function with tiles. A tile has up to 256 sums for each item, and one loop over them that stays
/// rolled puts them all in memory.
const MAX_STATEMENTS_WITH_TILES: u64 = 1 << 15;

pub fn is_worthwhile(each: &For, has_tiles: bool) -> bool {
    let is_matrix = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Effect { effect, .. } if effect.is_matrix());
    is_short(each, if has_tiles { MAX_STATEMENTS_WITH_TILES } else { MAX_STATEMENTS })
        && (indexes_by_counter(each) || ir::any_stmt(&each.body, &mut |stmt| is_matrix(stmt)))
}

/// Whether a loop of a function with tiles multiplies blocks in plain code. Unrolled, it loads each step's factors during the step before.
pub fn multiplies_blocks(each: &For) -> bool {
    let (mut multiplies, mut reads_blocks) = (false, false);
    ir::walk_exprs(&each.body, &mut |expr| {
        multiplies |= matches!(expr.kind, ExprKind::Builtin(Builtin::MulAdd, _));
        reads_blocks |= expr.is_place() && space_of(expr) == Space::Local;
    });
    multiplies && reads_blocks && is_short(each, MAX_STATEMENTS_WITH_TILES)
}

fn is_short(each: &For, most_statements: u64) -> bool {
    // PoCL compiles the code between each two barriers into a loop of its own, and slowly.
    trip_count(each).is_some_and(|trip_count| trip_count.saturating_mul(size(&each.body)) <= most_statements)
        && !ir::any_stmt(&each.body, &mut Stmt::is_barrier)
}

/// How often a loop runs, if that is known and small.
pub fn trip_count(each: &For) -> Option<u64> {
    let (start, end) = constant_bounds(each)?;
    u64::try_from(end - start).ok().filter(|&trip_count| trip_count <= MAX_TRIP_COUNT)
}

/// The counter's first value and the one after its last, if both are constants.
pub fn constant_bounds(each: &For) -> Option<(i128, i128)> {
    let Ty::Int(int) = each.start.ty else { return None };
    Some((int.value(each.start.as_const()?), int.value(each.end.as_const()?) + i128::from(each.inclusive)))
}

/// How many statements a block has, if its short loops are unrolled.
fn size(block: &[Stmt]) -> u64 {
    let mut total = block.len() as u64;
    for stmt in block {
        let copies = if let StmtKind::For(each) = &stmt.kind { trip_count(each).unwrap_or(1) } else { 1 };
        stmt.blocks(&mut |inner| total = total.saturating_add(copies.saturating_mul(size(inner))));
    }
    total
}

fn indexes_by_counter(each: &For) -> bool {
    taint::reaches(&each.body, |expr| expr.as_var() == Some(each.counter), |_| true, private_index)
}

/// The index, if this is an element of a private array or its address.
fn private_index(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Index(array, index) if space_of(array) == Space::Private => Some(index),
        ExprKind::Offset(pointer, index) if target_space(&pointer.ty) == Space::Private => Some(index),
        _ => None,
    }
}
