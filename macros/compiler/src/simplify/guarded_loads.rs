//! Common subexpression elimination for loads under a condition, by local value numbering.
//!
//! A filter that asks twice for one neighbour has `inside ? image[i] : 0` twice. A driver merges plain loads that are alike, but
//! not these, since neither is sure to have run.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};

use la_arena::Arena;

use crate::ir::build::spill;
use crate::ir::places::is_exposed;
use crate::ir::{Block, Expr, ExprKind, Function, Stmt, StmtKind, Ty, Usage, Var, VarId};

/// Expressions with the same number have the same value.
type Number = usize;

/// Makes each guarded load that a run of assignments repeats only once, and says whether there was any.
pub fn run(function: &mut Function, usage: &Usage) -> bool {
    merge(&mut function.body, &mut function.vars, usage)
}

fn merge(block: &mut Block, vars: &mut Arena<Var>, usage: &Usage) -> bool {
    let (mut changed, mut count) = (false, 0);
    for stmt in block.iter_mut() {
        stmt.blocks_mut(&mut |inner| changed |= merge(inner, vars, usage));
        each_guarded_load(stmt, &mut |_| count += 1);
    }
    if count < 2 {
        return changed;
    }

    let (mut numbering, mut numbers) = (Numbering::new(usage), Vec::new());
    for stmt in block.iter_mut() {
        each_guarded_load(stmt, &mut |load| numbers.push(numbering.of(load)));
        numbering.pass(stmt);
    }
    let mut uses = HashMap::<Number, u32>::new();
    numbers.iter().for_each(|&number| *uses.entry(number).or_default() += 1);

    let (mut numbers, mut loaded) = (numbers.into_iter(), HashMap::<Number, Expr>::new());
    for mut stmt in std::mem::take(block) {
        each_guarded_load(&mut stmt, &mut |load| match numbers.next().filter(|number| uses[number] > 1) {
            Some(number) if let Some(earlier) = loaded.get(&number) => *load = earlier.clone(),
            Some(number) => {
                spill(vars, "loaded", load, block);
                loaded.insert(number, load.clone());
            }
            None => {}
        });
        block.push(stmt);
    }
    changed || !loaded.is_empty()
}

/// Visits the choices that an assignment is sure to make, and that read memory on one side.
fn each_guarded_load(stmt: &mut Stmt, visit: &mut dyn FnMut(&mut Expr)) {
    fn within(expr: &mut Expr, visit: &mut dyn FnMut(&mut Expr)) {
        let loads = |arm: &Expr| arm.any(&mut |part| matches!(part.kind, ExprKind::Deref(_)));
        match &mut expr.kind {
            ExprKind::Select(_, a, b) if a.ty.is_scalar() && (loads(a) || loads(b)) => visit(expr),
            ExprKind::Select(first, ..) | ExprKind::And(first, _) | ExprKind::Or(first, _) => within(first, visit),
            _ => expr.operands_mut(&mut |operand| within(operand, visit)),
        }
    }
    if let StmtKind::Assign(_, value) = &mut stmt.kind {
        within(value, visit);
    }
}

/// An operation, with its type, what its kind leaves open, and its operands.
type Operation = (Discriminant<ExprKind>, Ty, u64, Vec<Number>);

struct Numbering<'a> {
    usage: &'a Usage,
    count: Number,
    operations: HashMap<Operation, Number>,
    vars: HashMap<VarId, Number>,
    /// Stands for the contents of all memory.
    memory: Number,
}

impl<'a> Numbering<'a> {
    fn new(usage: &'a Usage) -> Self {
        Self { usage, count: 0, operations: HashMap::new(), vars: HashMap::new(), memory: 0 }
    }

    fn fresh(&mut self) -> Number {
        self.count += 1;
        self.count
    }

    fn of(&mut self, expr: &Expr) -> Number {
        let fresh = self.fresh();
        let detail = match expr.kind {
            ExprKind::Var(var) if !self.usage.get(var).escapes => return *self.vars.entry(var).or_insert(fresh),
            ExprKind::Var(_) | ExprKind::LocalMemory(_) | ExprKind::Volatile(_) | ExprKind::Undefined => return fresh,
            ExprKind::Const(bits, _) => bits,
            ExprKind::Table(table) => table.into_raw().into_u32().into(),
            ExprKind::Deref(_) => self.memory as u64,
            ExprKind::Field(_, index) => index as u64,
            ExprKind::Binary(op, ..) => op as u64,
            ExprKind::Builtin(builtin, _) => builtin as u64,
            ExprKind::Query(query, axis) => (axis as u64) << 8 | query as u64,
            ExprKind::Index(..)
            | ExprKind::AddressOf(_)
            | ExprKind::Offset(..)
            | ExprKind::PointerCast(_)
            | ExprKind::Aggregate(_)
            | ExprKind::Repeat(_)
            | ExprKind::Neg(_)
            | ExprKind::Not(_)
            | ExprKind::And(..)
            | ExprKind::Or(..)
            | ExprKind::Select(..)
            | ExprKind::Cast(_) => 0,
        };
        let mut operands = Vec::new();
        expr.operands(&mut |operand| operands.push(self.of(operand)));
        *self.operations.entry((discriminant(&expr.kind), expr.ty.clone(), detail, operands)).or_insert(fresh)
    }

    /// Goes on to what follows a statement.
    fn pass(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Check(..) => {}
            StmtKind::Assign(place, value) if !is_exposed(place, self.usage) => {
                let number = if place.as_var().is_some() { self.of(value) } else { self.fresh() };
                self.vars.extend(stmt.assigned().map(|var| (var, number)));
            }
            StmtKind::Assign(..) => self.memory = self.fresh(),
            _ => (self.memory, self.vars) = (self.fresh(), HashMap::new()),
        }
    }
}
