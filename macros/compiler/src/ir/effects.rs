//! What code may do, the functions that it calls included.

use la_arena::ArenaMap;

use super::{Effect, Expr, ExprKind, Function, FunctionId, Module, Query, Stmt, StmtKind, Ty};
use crate::span::Span;

/// What some code may do. Each field is the first place where that happens, if it does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effects {
    pub faults: Option<Span>,
    /// A store through a pointer or to local memory, atomics included. Assigning to a variable by its name does not
    /// count.
    pub writes: Option<Span>,
    pub prints: Option<Span>,
    /// A loop that is not counted, and so may never end.
    pub loops: Option<Span>,
    pub barrier: Option<Span>,
    /// A shuffle, a ballot, or another meeting that orders no memory.
    pub subgroup: Option<Span>,
    /// An operation on a tile or a block.
    pub tiles: Option<Span>,
    /// A query of the size, the id or the number of sub-groups, or of the item's lane.
    pub subgroup_query: Option<Span>,
    /// A mention of a `#[local]` variable.
    pub local_memory: Option<Span>,
    pub in_range: Option<Span>,
    pub f64: Option<Span>,
    pub atomics64: Option<Span>,
}

impl Effects {
    /// Whether the items of a group work together here.
    pub fn cooperates(&self) -> bool {
        self.synchronises() || self.local_memory.is_some()
    }

    /// Whether the whole group must get here.
    pub fn synchronises(&self) -> bool {
        self.barrier.is_some() || self.subgroup.is_some()
    }

    /// Whether running the code changes nothing but its own variables.
    pub fn is_pure(&self) -> bool {
        self.faults.or(self.writes).or(self.prints).or(self.loops).is_none() && !self.synchronises()
    }

    fn add_call(&mut self, callee: &Self, call: Span) {
        let add = |ours: &mut Option<Span>, theirs: Option<Span>| *ours = ours.or(theirs.map(|span| span.or(call)));
        add(&mut self.faults, callee.faults);
        add(&mut self.writes, callee.writes);
        add(&mut self.prints, callee.prints);
        add(&mut self.loops, callee.loops);
        add(&mut self.barrier, callee.barrier);
        add(&mut self.subgroup, callee.subgroup);
        add(&mut self.tiles, callee.tiles);
        add(&mut self.subgroup_query, callee.subgroup_query);
        add(&mut self.local_memory, callee.local_memory);
        add(&mut self.in_range, callee.in_range);
        add(&mut self.f64, callee.f64);
        add(&mut self.atomics64, callee.atomics64);
    }

    fn add_expr(&mut self, expr: &Expr) {
        match expr.kind {
            ExprKind::LocalMemory(_) => note(&mut self.local_memory, expr.span),
            ExprKind::Query(Query::InRange, _) => note(&mut self.in_range, expr.span),
            ExprKind::Query(query, _) if query.is_about_subgroups() => note(&mut self.subgroup_query, expr.span),
            _ => {}
        }
        if self.f64.is_none() && needs_f64(&expr.ty) {
            self.f64 = Some(expr.span);
        }
        expr.operands(&mut |operand| self.add_expr(operand));
    }
}

/// The effects of each function that a kernel reaches.
#[derive(Clone, Debug, Default)]
pub struct Summaries {
    functions: ArenaMap<FunctionId, Effects>,
}

impl Summaries {
    pub fn new(module: &Module, root: FunctionId) -> Self {
        let mut summaries = Self::default();
        for id in module.reachable(root) {
            summaries.update(id, &module.functions[id]);
        }
        summaries
    }

    /// Summarises a new or changed function, whose callees are known.
    pub fn update(&mut self, id: FunctionId, function: &Function) {
        let mut effects = self.block(&function.body);
        let mut params = function.params.iter().map(|&param| &function.vars[param]);
        effects.f64 = effects.f64.or_else(|| params.find(|param| needs_f64(&param.ty)).map(|param| param.span));
        self.functions.insert(id, effects);
    }

    pub fn function(&self, id: FunctionId) -> &Effects {
        &self.functions[id]
    }

    /// The effects of a block, at any depth.
    pub fn block(&self, block: &[Stmt]) -> Effects {
        let mut effects = Effects::default();
        super::walk(block, &mut |stmt| self.add_own(stmt, &mut effects));
        effects
    }

    /// The effects of a statement, with those of the blocks inside it.
    pub fn stmt(&self, stmt: &Stmt) -> Effects {
        self.block(std::slice::from_ref(stmt))
    }

    /// Adds what a statement does by itself, without the blocks inside it.
    fn add_own(&self, stmt: &Stmt, effects: &mut Effects) {
        let span = stmt.span;
        stmt.exprs(&mut |expr| effects.add_expr(expr));
        match &stmt.kind {
            StmtKind::Assign(place, _) if place.root().as_var().is_none() => note(&mut effects.writes, span),
            StmtKind::Call { function, .. } => effects.add_call(self.function(*function), span),
            StmtKind::Effect {
                effect: Effect::Barrier | Effect::Rejoin | Effect::NoMerge | Effect::Lead | Effect::Exit,
                ..
            } => note(&mut effects.barrier, span),
            StmtKind::Effect { effect: Effect::SubgroupShuffle | Effect::SubgroupBallot, .. } => {
                note(&mut effects.subgroup, span);
            }
            StmtKind::Effect { effect: Effect::Meet, .. } => {
                note(&mut effects.subgroup, span);
                note(&mut effects.tiles, span);
            }
            StmtKind::Effect { effect, .. } if effect.is_matrix() => note(&mut effects.writes, span),
            StmtKind::Effect { args, .. } => {
                note(&mut effects.writes, span);
                if matches!(args[0].ty.part(0).host_layout(), Some((8, _))) {
                    note(&mut effects.atomics64, span);
                }
            }
            StmtKind::Reserve(_) => note(&mut effects.local_memory, span),
            StmtKind::Print(_) => note(&mut effects.prints, span),
            StmtKind::Check(..) | StmtKind::Fault(_) => note(&mut effects.faults, span),
            StmtKind::Loop(..) => note(&mut effects.loops, span),
            _ => {}
        }
    }
}

fn note(first: &mut Option<Span>, span: Span) {
    first.get_or_insert(span);
}

/// Whether C needs `double` to spell the type.
fn needs_f64(ty: &Ty) -> bool {
    match ty {
        Ty::F64 => true,
        Ty::Pointer(_) | Ty::Array(..) => needs_f64(ty.part(0)),
        Ty::Struct(of) => of.fields.iter().any(|field| needs_f64(&field.ty)),
        _ => false,
    }
}
