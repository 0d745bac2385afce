//! The shapes of control flow that some driver compiles badly, and that the writer therefore marks.

use crate::ir::{self, Label, Stmt, StmtKind};

/// llvmpipe can nest 80 branches, which the bodies on the way to one statement share.
const MAX_NESTED_EXITS: usize = 16;

/// Whether the body of a function, or of the block with this label, has too many early exits to nest a branch for each.
pub fn has_many_exits(label: Option<Label>, body: &[Stmt]) -> bool {
    let mut exits = 0;
    ir::walk(body, &mut |stmt| match stmt.kind {
        StmtKind::Return(_) => exits += usize::from(label.is_none()),
        StmtKind::Break(target) => exits += usize::from(label == Some(target)),
        _ => {}
    });
    exits > MAX_NESTED_EXITS
}

/// Whether a loop that goes round once goes round for ever, with no effect. Older compilers run on past such a loop.
pub fn is_idle(label: Label, body: &[Stmt]) -> bool {
    let mut changes_state = |stmt: &Stmt| match &stmt.kind {
        // A fault's flag is raised only on the way out.
        StmtKind::Assign(_, value) => !matches!(value.kind, ir::ExprKind::Query(ir::Query::Opaque, _)),
        kind => matches!(kind, StmtKind::Call { .. } | StmtKind::Effect { .. }),
    };
    let mut leaves = |stmt: &Stmt| match stmt.kind {
        StmtKind::Continue(target) => target != label,
        _ => matches!(stmt.kind, StmtKind::Break(_) | StmtKind::Return(_)),
    };
    !ir::any_stmt(body, &mut changes_state) || !ir::any_stmt(body, &mut leaves)
}

/// Whether a function jumps out of several loops at once.
pub fn leaves_nested_loops(body: &[Stmt]) -> bool {
    leaves(body, &mut Vec::new())
}

/// Whether a block leaves several loops. `around` are the blocks and loops that hold it, with whether each is a loop.
fn leaves(block: &[Stmt], around: &mut Vec<(Label, bool)>) -> bool {
    block.iter().any(|stmt| {
        let left = match stmt.kind {
            StmtKind::Return(_) | StmtKind::Fault(_) => 0,
            StmtKind::Break(label) => around.iter().position(|scope| scope.0 == label).unwrap_or(0),
            _ => around.len(),
        };
        let (depth, mut found) = (around.len(), around[left..].iter().filter(|scope| scope.1).count() > 1);
        around.extend(stmt.label().map(|label| (label, stmt.is_loop())));
        stmt.blocks(&mut |inner| found = found || leaves(inner, around));
        around.truncate(depth);
        found
    })
}
