//! Spells out what follows a fault: a helper sets its caller's flag and returns, and each caller passes that on.
//!
//! A fault in nested loops sets such a flag too, and leaves them one by one. Were it to jump out of all at once, a GPU's compiler
//! could not tell where the items that leave an inner loop at different times meet again, and would let each run on alone.

use crate::ir::build::{address, new_var, pointer, undefined, variable, when};
use crate::ir::{self, BitSet, Block, Expr, ExprKind, Function, FunctionId, Program, Query, Space, Stmt, StmtKind, Ty};
use crate::span::Span;

/// The statements of one function at which a work-item can fault.
#[derive(Default)]
pub struct FaultPoints {
    /// The helpers that can fault.
    helpers: BitSet<Function>,
    /// The flag that is set by a fault in a helper or in nested loops.
    failed: Option<Expr>,
}

impl FaultPoints {
    pub fn any_in(&self, block: &[Stmt]) -> bool {
        ir::any_stmt(block, &mut |stmt| {
            matches!(stmt.kind, StmtKind::Check(..) | StmtKind::Fault(_)) || self.is_call(stmt)
        })
    }

    fn is_loop_with_point(&self, stmt: &Stmt) -> bool {
        stmt.is_loop() && self.any_in(std::slice::from_ref(stmt))
    }

    fn is_call(&self, stmt: &Stmt) -> bool {
        matches!(stmt.kind, StmtKind::Call { function, .. } if self.helpers.contains(function))
    }

    /// Follows each point in a block with the statements of `leave`.
    pub fn end(&self, block: &mut Block, leave: &[Stmt]) {
        self.expand(block, leave, leave, false);
    }

    /// `is_in_nest` says whether the block lies in loops that are left one by one.
    fn expand(&self, block: &mut Block, after_fault: &[Stmt], after_call: &[Stmt], is_in_nest: bool) {
        for mut stmt in std::mem::take(block) {
            let (span, is_call) = (stmt.span, self.is_call(&stmt));
            let is_left_by_flag = if is_in_nest { self.is_loop_with_point(&stmt) } else { self.is_nest(&stmt) };
            if let Some((label, failed)) = stmt.label().zip(self.failed.as_ref()).filter(|_| is_left_by_flag) {
                let is_endless = !ir::falls_through(std::slice::from_ref(&stmt));
                let leave = [raise(failed, span), Stmt::new(StmtKind::Break(label), span)];
                stmt.blocks_mut(&mut |body| self.expand(body, &leave, &leave[1..], true));
                block.push(stmt);
                block.extend(if is_endless {
                    after_call.to_vec()
                } else {
                    vec![when(failed.clone(), after_call.to_vec())]
                });
                continue;
            }
            stmt.blocks_mut(&mut |inner| self.expand(inner, after_fault, after_call, is_in_nest));
            let report = |fault| [&[Stmt::new(StmtKind::Fault(fault), span)], after_fault].concat();
            match (stmt.kind, &self.failed) {
                (StmtKind::Check(condition, fault), _) => block.push(when(condition.inverted(), report(fault))),
                (StmtKind::Fault(fault), _) => block.extend(report(fault)),
                (StmtKind::Call { result, function, mut args }, Some(failed)) if is_call => {
                    args.push(address(failed.clone(), Space::Private));
                    block.push(Stmt::new(StmtKind::Call { result, function, args }, span));
                    block.push(when(failed.clone(), after_call.to_vec()));
                }
                (kind, _) => block.push(Stmt { kind, ..stmt }),
            }
        }
    }

    /// Whether a statement is a loop with a point in an inner loop. One that the group runs together is left as a whole.
    fn is_nest(&self, stmt: &Stmt) -> bool {
        let mut found = false;
        stmt.blocks(&mut |body| found |= stmt.is_loop() && ir::any_stmt(body, &mut |it| self.is_loop_with_point(it)));
        found && !stmt.synchronises()
    }
}

fn raise(flag: &Expr, span: Span) -> Stmt {
    Stmt::assign(flag.clone(), Expr::new(ExprKind::Query(Query::Opaque, 0), Ty::Bool, span))
}

/// Finishes the helpers. The entry's points are returned, since how it leaves depends on its barriers.
pub fn run(program: &mut Program, functions: &[FunctionId]) -> FaultPoints {
    let mut points = FaultPoints::default();
    for &id in functions {
        let Function { params, result, vars, body, span, .. } = &mut program.module.functions[id];
        let span: Span = *span;
        if id == program.kernel.entry {
            if ir::any_stmt(body, &mut |stmt| points.is_call(stmt) || points.is_nest(stmt)) {
                let flag = new_var(vars, "failed", Ty::Bool, span);
                body.insert(0, Stmt::assign(variable(vars, flag, span), Expr::bool(false, span)));
                points.failed = Some(variable(vars, flag, span));
            }
        } else if points.any_in(body) {
            let flag = new_var(vars, "failed", pointer(Ty::Bool, Space::Private), span);
            params.push(flag);
            let failed = variable(vars, flag, span).dereference();
            let give_up = Stmt::new(StmtKind::Return(result.clone().map(|ty| undefined(ty, span))), span);
            let leave = [raise(&failed, span), give_up];
            points.failed = Some(failed);
            points.expand(body, &leave, &leave[1..], false);
            points.helpers.insert(id);
        }
    }
    points
}
