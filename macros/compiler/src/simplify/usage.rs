//! How a function uses its variables, and what an expression or a loop depends on.

use std::ops::Index;

use super::vars::PerVar;
use crate::ir::{self, Expr, ExprKind, Function, Label, Stmt, StmtKind, VarId};

#[derive(Clone, Copy, Default)]
pub struct Use {
    pub reads: u32,
    /// To the whole or a part. A parameter starts with one.
    pub writes: u32,
    /// Its address is taken, or that of a part. It then counts as memory.
    pub escapes: bool,
    pub is_param: bool,
    pub is_counter: bool,
    /// Some variable that is assigned this one.
    pub copied_to: Option<VarId>,
}

pub struct Usage {
    vars: PerVar<Use>,
    /// In statements and expressions.
    pub size: usize,
    /// How deeply blocks nest.
    pub depth: usize,
    /// Changes whenever the code does, but for bad luck.
    pub fingerprint: u64,
}

impl Index<VarId> for Usage {
    type Output = Use;

    fn index(&self, var: VarId) -> &Use {
        &self.vars[var]
    }
}

impl Usage {
    pub fn of(function: &Function) -> Self {
        let mut usage = Self { vars: PerVar::new(function), size: 0, depth: 0, fingerprint: 0 };
        for &param in &function.params {
            usage.vars[param] = Use { writes: 1, is_param: true, ..Use::default() };
        }
        usage.block(&function.body, 0);
        usage
    }

    fn mix(&mut self, number: u64) {
        self.fingerprint = (self.fingerprint ^ number ^ (self.size as u64) << 32).wrapping_mul(0x0100_0000_01b3);
    }

    fn block(&mut self, block: &[Stmt], depth: usize) {
        self.depth = self.depth.max(depth);
        self.mix(block.len() as u64);
        for stmt in block {
            self.size += 1;
            if let Some(var) = stmt.assigned() {
                self.vars[var].writes += 1;
                self.vars[var].is_counter |= matches!(stmt.kind, StmtKind::For(_));
            }
            match &stmt.kind {
                StmtKind::Assign(place, value) => {
                    self.value(value);
                    self.place(place);
                    if let (ExprKind::Var(to), ExprKind::Var(from)) = (&place.kind, &value.kind) {
                        self.vars[*from].copied_to = Some(*to);
                    }
                }
                StmtKind::Break(label) | StmtKind::Continue(label) => self.mix(label.0.into()),
                _ => {
                    stmt.exprs(|expr| self.value(expr));
                    stmt.blocks(|inner| self.block(inner, depth + 1));
                }
            }
        }
    }

    fn value(&mut self, expr: &Expr) {
        self.size += 1;
        match &expr.kind {
            ExprKind::Const(..) => {}
            ExprKind::Var(var) => {
                self.vars[*var].reads += 1;
                self.mix(var.into_raw().into_u32().into());
            }
            ExprKind::AddressOf(place) => {
                if let ExprKind::Var(var) = place.root().kind {
                    self.vars[var].escapes = true;
                }
                self.place(place);
            }
            _ => expr.operands(|operand| self.value(operand)),
        }
    }

    fn place(&mut self, place: &Expr) {
        self.size += 1;
        address_operands(place, &mut |operand| self.value(operand));
    }
}

/// Visits the pointer and the indices that say where a place is.
pub fn address_operands<'a>(place: &'a Expr, visit: &mut impl FnMut(&'a Expr)) {
    match &place.kind {
        ExprKind::Deref(pointer) => visit(pointer),
        ExprKind::Field(of, _) => address_operands(of, visit),
        ExprKind::Index(of, index) => {
            address_operands(of, visit);
            visit(index);
        }
        _ => {}
    }
}

/// Something that can change, and that a value depends on.
#[derive(Clone, Copy, PartialEq)]
pub enum Input {
    Var(VarId),
    Memory,
}

pub fn any_input(expr: &Expr, test: &mut impl FnMut(Input) -> bool) -> bool {
    let mut found = false;
    match &expr.kind {
        ExprKind::Const(..) => {}
        ExprKind::Var(var) => found = test(Input::Var(*var)),
        ExprKind::LocalMemory(_) => found = test(Input::Memory),
        ExprKind::Deref(pointer) => found = test(Input::Memory) || any_input(pointer, test),
        ExprKind::AddressOf(place) => address_operands(place, &mut |each| found = found || any_input(each, test)),
        _ => expr.operands(|operand| found = found || any_input(operand, test)),
    }
    found
}

pub fn size(expr: &Expr) -> usize {
    let mut size = 0;
    expr.walk(&mut |_| size += 1);
    size
}

/// Visits the variables that one turn of a loop may assign to before another turn starts, or the count runs out.
pub fn carried(body: &[Stmt], label: Label, visit: &mut impl FnMut(VarId)) {
    carried_within(body, label, &mut Vec::new(), visit);
}

fn carried_within(block: &[Stmt], label: Label, inner: &mut Vec<Label>, visit: &mut impl FnMut(VarId)) {
    let leaves = match block.last().map(|last| &last.kind) {
        Some(StmtKind::Return(_) | StmtKind::Fault(_)) => true,
        Some(StmtKind::Break(target)) => !inner.contains(target),
        Some(StmtKind::Continue(target)) => !inner.contains(target) && *target != label,
        _ => false,
    };
    let mut staying = block;
    if leaves {
        let jumps = |stmt: &Stmt| {
            ir::any_stmt(std::slice::from_ref(stmt), &mut |stmt| {
                matches!(stmt.kind, StmtKind::Break(_) | StmtKind::Continue(_))
            })
        };
        staying = &block[..block[..block.len() - 1].iter().rposition(jumps).map_or(0, |last| last + 1)];
    }
    for stmt in staying {
        if let Some(var) = stmt.assigned() {
            visit(var);
        }
        let outer = inner.len();
        inner.extend(stmt.label());
        stmt.blocks(|block| carried_within(block, label, inner, visit));
        inner.truncate(outer);
    }
}
