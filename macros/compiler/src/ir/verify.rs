//! Re-checks types, labels and places, so that a pass's mistake shows where it was made.
//!
//! Every pass is followed by [`verify_after`] or [`verify_function_after`]. They do nothing unless `OXCL_CHECK_IR` is `1`, as this
//! workspace's `.cargo/config.toml` makes it. Debug assertions cannot be the switch, since Cargo builds a user's macros with them.

use std::fmt::Display;
use std::sync::LazyLock;

use super::{
    BinaryOp, BitSet, Builtin, Effect, Expr, ExprKind, Fault, Function, FunctionId, Label, Message, Module, Program,
    Query, Stmt, StmtKind, Ty, Var,
};

/// Checks a program. The error says what is wrong, and in which function.
pub fn verify(program: &Program) -> Result<(), String> {
    let module = &program.module;
    module.reachable(program.kernel.entry).into_iter().try_for_each(|id| verify_function(module, id))
}

/// Whether passes are verified in this process.
fn verifies_passes() -> bool {
    static IS_ON: LazyLock<bool> =
        LazyLock::new(|| std::env::var_os("OXCL_CHECK_IR").is_some_and(|value| value == "1"));
    *IS_ON
}

/// Checks the program that a pass has left, if passes are verified.
///
/// # Panics
/// If the pass has broken the program.
pub fn verify_after(pass: &str, program: &Program) {
    if verifies_passes() {
        program.reachable().into_iter().for_each(|id| verify_function_after(pass, &program.module, id));
    }
}

/// Like [`verify_after`], for a pass that has changed one function and perhaps not yet its callers.
pub fn verify_function_after(pass: &str, module: &Module, id: FunctionId) {
    if verifies_passes()
        && let Err(problem) = verify_function(module, id)
    {
        panic!("the pass `{pass}` left invalid IR {problem}");
    }
}

fn verify_function(module: &Module, id: FunctionId) -> Result<(), String> {
    let function = &module.functions[id];
    let mut counters = BitSet::default();
    super::walk(&function.body, &mut |stmt| {
        if let StmtKind::For(each) = &stmt.kind {
            counters.insert(each.counter);
        }
    });
    let (seen, scopes) = (vec![false; function.labels as usize], Vec::new());
    let mut verifier = Verifier { module, id, function, counters, seen, scopes, problem: None };
    verifier.block(&function.body);
    verifier.problem.map_or(Ok(()), |problem| Err(format!("in `{}`: {problem}", function.name)))
}

struct Verifier<'a> {
    module: &'a Module,
    id: FunctionId,
    function: &'a Function,
    counters: BitSet<Var>,
    /// Whether each label has been defined.
    seen: Vec<bool>,
    /// The blocks and loops around the current statement.
    scopes: Vec<(Label, &'a StmtKind)>,
    problem: Option<String>,
}

impl<'a> Verifier<'a> {
    fn require(&mut self, holds: bool, problem: impl Display) {
        if !holds && self.problem.is_none() {
            self.problem = Some(problem.to_string());
        }
    }

    fn require_of(&mut self, expr: &Expr, holds: bool, problem: impl Display) {
        if !holds {
            self.require(
                false,
                format_args!("`{}`, of type {}, {problem}", self.module.dump(self.id).expr(expr), expr.ty),
            );
        }
    }

    fn expect(&mut self, expr: &Expr, ty: &Ty) {
        if expr.ty != *ty {
            self.require_of(expr, false, format_args!("should have type {ty}"));
        }
    }

    fn block(&mut self, block: &'a [Stmt]) {
        for stmt in block {
            stmt.exprs(&mut |expr| expr.walk(&mut |expr| self.expr(expr)));
            self.stmt(stmt);
        }
    }

    fn scope(&mut self, label: Label, stmt: &'a Stmt, body: &'a [Stmt]) {
        let is_new = label.0 < self.function.labels && !std::mem::replace(&mut self.seen[label.0 as usize], true);
        self.require(is_new, format_args!("label '{} is not unique", label.0));
        self.scopes.push((label, &stmt.kind));
        self.block(body);
        self.scopes.pop();
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        let vars = &self.function.vars;
        if let Some(var) = stmt.assigned().filter(|_| !matches!(stmt.kind, StmtKind::For(_))) {
            self.require(!self.counters.contains(var), format_args!("the counter `{}` is assigned to", vars[var].name));
        }
        match &stmt.kind {
            StmtKind::Assign(place, value) => {
                let is_writable = place.is_place() && !matches!(place.root().kind, ExprKind::Table(_));
                self.require_of(place, is_writable, "cannot be assigned to");
                self.expect(value, &place.ty);
            }
            StmtKind::Call { result, function, args } => {
                let callee = &self.module.functions[*function];
                let fits = args.len() == callee.params.len()
                    && result.is_none_or(|result| Some(&vars[result].ty) == callee.result.as_ref());
                self.require(fits, format_args!("a call of `{}` does not fit its signature", callee.name));
                self.require(*function < self.id, format_args!("`{}` comes after its caller", callee.name));
                args.iter().zip(&callee.params).for_each(|(arg, &param)| self.expect(arg, &callee.vars[param].ty));
            }
            StmtKind::Effect { result, effect, args } => {
                let fits = effect_fits(*effect, args, result.map(|result| &vars[result].ty));
                self.require(fits, format_args!("`{}` does not fit its signature", effect.name()));
            }
            StmtKind::Print(message) => self.message(message, usize::MAX),
            StmtKind::Check(condition, fault) => {
                self.expect(condition, &Ty::Bool);
                self.message(&fault.message, Fault::MAX_VALUES);
            }
            StmtKind::Fault(fault) => self.message(&fault.message, Fault::MAX_VALUES),
            StmtKind::If(condition, then, otherwise) => {
                self.expect(condition, &Ty::Bool);
                self.block(then);
                self.block(otherwise);
            }
            StmtKind::Block(label, body) | StmtKind::Loop(label, body) => self.scope(*label, stmt, body),
            StmtKind::For(each) => {
                self.require_of(&each.start, matches!(each.start.ty, Ty::Int(_)), "cannot start a loop");
                self.expect(&each.start, &vars[each.counter].ty);
                self.expect(&each.end, &vars[each.counter].ty);
                self.scope(each.label, stmt, &each.body);
            }
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                let target = self.scopes.iter().find(|(each, _)| each == label);
                let is_valid = match target {
                    Some((_, StmtKind::Block(..))) => matches!(stmt.kind, StmtKind::Break(_)),
                    _ => target.is_some(),
                };
                self.require(is_valid, format_args!("a jump to '{} has no target", label.0));
            }
            StmtKind::Return(value) => match (value, &self.function.result) {
                (Some(value), Some(ty)) => self.expect(value, ty),
                (value, ty) => self.require(value.is_none() && ty.is_none(), "a return does not fit the result"),
            },
            StmtKind::Reserve(_) => {}
        }
    }

    fn message(&mut self, message: &Message, limit: usize) {
        for value in message.values() {
            self.require_of(value, value.ty.is_scalar(), "cannot be printed");
        }
        self.require(message.values().count() <= limit, "a fault has too many values");
    }

    fn expr(&mut self, expr: &Expr) {
        if let ExprKind::Var(var) = expr.kind
            && self.counters.contains(var)
        {
            let counts = |(_, scope): &(_, &StmtKind)| matches!(scope, StmtKind::For(each) if each.counter == var);
            self.require_of(expr, self.scopes.iter().any(counts), "is used outside its loop");
        }
        self.require_of(expr, self.is_well_typed(expr), "is ill-typed");
    }

    fn is_well_typed(&self, expr: &Expr) -> bool {
        let ty = &expr.ty;
        let is_int = |ty: &Ty| matches!(ty, Ty::Int(_));
        let is_index = |index: &Expr| [Ty::U64, Ty::U32, Ty::I32].contains(&index.ty);
        match &expr.kind {
            ExprKind::Const(bits, _) => match ty {
                Ty::Bool => *bits <= 1,
                Ty::Int(int) => *bits <= int.mask(),
                Ty::F32 => *bits <= u32::MAX.into(),
                _ => *ty == Ty::F64,
            },
            ExprKind::Undefined => true,
            ExprKind::Var(var) => self.function.vars[*var].ty == *ty,
            ExprKind::Table(table) => self.module.tables[*table].ty == *ty,
            ExprKind::LocalMemory(memory) => self.module.local_memory[*memory].ty == *ty,
            ExprKind::Deref(pointer) => target(&pointer.ty) == Some(ty),
            ExprKind::Field(of, index) => {
                matches!(&of.ty, Ty::Struct(of) if of.fields.get(*index).is_some_and(|field| field.ty == *ty))
            }
            ExprKind::Index(of, index) => matches!(&of.ty, Ty::Array(of, _) if **of == *ty) && is_index(index),
            ExprKind::Volatile(place) => place.is_place() && place.ty == *ty,
            ExprKind::AddressOf(place) => place.is_place() && target(ty) == Some(&place.ty),
            ExprKind::Offset(pointer, by) => target(ty).is_some() && pointer.ty == *ty && is_index(by),
            ExprKind::PointerCast(pointer) => target(ty).is_some() && target(&pointer.ty).is_some(),
            ExprKind::Aggregate(parts) => match ty {
                Ty::Struct(of) => parts.iter().map(|part| &part.ty).eq(of.fields.iter().map(|field| &field.ty)),
                Ty::Array(element, len) => parts.len() as u64 == *len && parts.iter().all(|part| part.ty == **element),
                _ => false,
            },
            ExprKind::Repeat(value) => matches!(ty, Ty::Array(element, _) if value.ty == **element),
            ExprKind::Neg(value) => value.ty == *ty && (is_int(ty) || ty.is_float()),
            ExprKind::Not(value) => value.ty == *ty && (is_int(ty) || *ty == Ty::Bool),
            ExprKind::Binary(op, a, b) if op.is_comparison() => a.ty == b.ty && a.ty.is_scalar() && *ty == Ty::Bool,
            ExprKind::Binary(op, a, b) if op.is_shift() => a.ty == *ty && is_int(ty) && is_int(&b.ty),
            ExprKind::Binary(op, a, b) => {
                let is_bitwise = matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor);
                a.ty == *ty && b.ty == *ty && (is_int(ty) || if is_bitwise { *ty == Ty::Bool } else { ty.is_float() })
            }
            ExprKind::And(a, b) | ExprKind::Or(a, b) => a.ty == Ty::Bool && b.ty == Ty::Bool && *ty == Ty::Bool,
            ExprKind::Select(condition, a, b) => condition.ty == Ty::Bool && a.ty == *ty && b.ty == *ty,
            ExprKind::Cast(value) => value.ty.is_scalar() && ty.is_scalar(),
            ExprKind::Builtin(Builtin::AssumeUniform, args) => matches!(&args[..], [value, _] if value.ty == *ty),
            ExprKind::Builtin(_, args) => !args.is_empty() && ty.is_scalar() && args.iter().all(|a| a.ty.is_scalar()),
            ExprKind::Query(Query::Proved, claim) => *claim < 64 && *ty == Ty::Bool,
            ExprKind::Query(query, axis) => *axis < 3 && *ty == if query.is_bool() { Ty::Bool } else { Ty::U64 },
        }
    }
}

fn target(ty: &Ty) -> Option<&Ty> {
    matches!(ty, Ty::Pointer(_)).then(|| ty.part(0))
}

fn effect_fits(effect: Effect, args: &[Expr], result: Option<&Ty>) -> bool {
    let takes = |types: &[&Ty]| args.iter().map(|arg| &arg.ty).eq(types.iter().copied());
    let gives = |ty: &Ty| result.is_none_or(|result| result == ty);
    match effect {
        Effect::Barrier | Effect::Rejoin | Effect::NoMerge | Effect::Exit | Effect::Meet => {
            args.is_empty() && result.is_none()
        }
        Effect::Lead => takes(&[&Ty::Bool, &Ty::Bool]) && result.is_none(),
        _ if effect.is_matrix() => args.iter().all(|arg| arg.ty.is_scalar() || target(&arg.ty).is_some()),
        Effect::SubgroupShuffle => takes(&[&Ty::U32, &Ty::U32]) && gives(&Ty::U32),
        Effect::SubgroupBallot => takes(&[&Ty::Bool]) && gives(&Ty::U64),
        _ => {
            let Some((pointer, values)) = args.split_first() else { return false };
            let count = usize::from(effect != Effect::AtomicLoad) + usize::from(effect == Effect::AtomicCompareSwap);
            let fits = |ty: &Ty| values.len() == count && values.iter().all(|value| value.ty == *ty) && gives(ty);
            target(&pointer.ty).is_some_and(fits)
        }
    }
}
