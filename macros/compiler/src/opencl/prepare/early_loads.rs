//! Loop distribution, which makes a short loop's loads before its other work, so that they are all under way at once.
//!
//! NVIDIA's compiler moves no load past a store or a square root, and to save registers it starts only a few of a long run.
//! Where each load is from another line of the cache, a work-item would then wait for memory again and again.
//!
//! ```text
//! for at in 0..8 {                        for at in 0..8 { x_ahead[at] = x[first + at * 256] }
//!     i = first + at * 256         =>     for at in 0..8 {
//!     x[i] = sqrt(x[i])                       i = first + at * 256; x[i] = sqrt(x_ahead[at])
//! }                                       }
//! ```

use std::collections::HashMap;
use std::rc::Rc;

use crate::ir::build::{new_var, rewrite, temporary, undefined, variable};
use crate::ir::places::{PlaceUse, space_of, visit_stmt_places};
use crate::ir::{
    self, BinaryOp, Builtin, Expr, ExprKind, For, Function, Label, Space, Stmt, StmtKind, Ty, Usage, VarId,
};
use crate::opencl::analysis::unroll::constant_bounds;

/// The loaded values wait in registers, of which they may take this many bytes.
const MAX_BYTES: u64 = 128;
/// In a shorter loop, the driver makes all loads first by itself, unless something holds them back.
const LONG: i128 = 8;
/// How many elements apart a buffer's loads must be. Closer ones mostly share a line, and farther ones could wrap around.
const STRIDES: std::ops::Range<i128> = 32..1 << 24;

/// Rewrites a kernel's entry, and returns the new loops that load.
pub fn run(entry: &mut Function) -> Vec<Label> {
    if !ir::any_stmt(&entry.body, &mut |stmt| matches!(stmt.kind, StmtKind::For(_))) {
        return Vec::new();
    }
    let (usage, first) = (Usage::of(entry), entry.labels);
    let mut body = std::mem::take(&mut entry.body);
    rewrite(&mut body, &mut |mut stmt, out| {
        if let StmtKind::For(each) = &mut stmt.kind
            && let Some((0, count @ 2..=16)) = constant_bounds(each)
            && let Some(loads) = movable_loads(each, count >= LONG, &usage)
            && (1..=MAX_BYTES).contains(&loads.iter().map(|load| load.element.ty.device_size() * count as u64).sum())
        {
            distribute(each, count as u64, loads, entry, out);
        }
        out.push(stmt);
    });
    entry.body = body;
    (first..entry.labels).map(Label).collect()
}

/// A load that every iteration makes.
struct Load {
    /// The position of its statement in the loop's body, and the load as it is written there.
    position: usize,
    written: Expr,
    /// The same element, in terms of the counter and of what the loop does not change.
    element: Expr,
}

/// The loads that can come first, if the loop is straight code, and is long or holds them back.
fn movable_loads(each: &For, is_long: bool, usage: &Usage) -> Option<Vec<Load>> {
    let is_plain = |stmt: &Stmt| matches!(stmt.kind, StmtKind::Assign(..) | StmtKind::If(..));
    if ir::any_stmt(&each.body, &mut |stmt| !is_plain(stmt)) {
        return None;
    }
    let mut addresses = Addresses::new(each, usage);
    let (mut loads, mut stores) = (Vec::<Load>::new(), Vec::new());
    for (position, stmt) in each.body.iter().enumerate() {
        if let StmtKind::Assign(_, value) = &stmt.kind {
            each_sure_load(value, &mut |written| {
                let is_known = loads.iter().any(|load| load.position == position && load.written.same(written));
                let element = addresses.element(written).filter(|_| !is_known);
                loads.extend(element.map(|element| Load { position, written: written.clone(), element }));
            });
        }
        ir::walk(std::slice::from_ref(stmt), &mut |stmt| {
            visit_stmt_places(stmt, &mut |place, how| {
                if how == PlaceUse::Store && space_of(place) == Space::Global {
                    stores.push(addresses.element(place).map(|element| (position, element)));
                }
            });
        });
        addresses.pass(stmt);
    }

    // Different parameters never overlap, and neither do the elements of one expression in different iterations.
    let stores: Vec<(usize, Expr)> = stores.into_iter().collect::<Option<_>>()?;
    loads.retain(|load| {
        let mut rivals = stores.iter().filter(|(_, element)| buffer_of(element) == buffer_of(&load.element));
        rivals.all(|(position, element)| *position >= load.position && element.same(&load.element))
    });
    let mut is_held_back = !stores.is_empty();
    ir::walk_exprs(&each.body, &mut |expr| is_held_back |= may_branch(expr));
    (is_long || is_held_back).then_some(loads)
}

/// Whether a driver may compute this with a branch or a call.
fn may_branch(expr: &Expr) -> bool {
    expr.ty.is_float()
        && match expr.kind {
            ExprKind::Binary(op, ..) => matches!(op, BinaryOp::Div | BinaryOp::Rem),
            ExprKind::Builtin(builtin, _) => !matches!(builtin, Builtin::Min | Builtin::Max | Builtin::MulAdd),
            _ => false,
        }
}

/// Visits the loads through a pointer that an expression makes on every path.
fn each_sure_load<'a>(expr: &'a Expr, visit: &mut dyn FnMut(&'a Expr)) {
    match &expr.kind {
        ExprKind::Deref(_) => visit(expr),
        ExprKind::AddressOf(_) => {}
        ExprKind::Select(first, ..) | ExprKind::And(first, _) | ExprKind::Or(first, _) => each_sure_load(first, visit),
        _ => expr.operands(&mut |operand| each_sure_load(operand, visit)),
    }
}

fn buffer_of(element: &Expr) -> Option<VarId> {
    ir::places::base_of(ir::places::pointer_of(element)?).as_var()
}

/// What is known of the variables at a point in a loop's body.
struct Addresses<'a> {
    usage: &'a Usage,
    counter: VarId,
    /// How many statements of the body assign to each variable.
    assignments: HashMap<VarId, u32>,
    /// The variables that have got their one value of the iteration, which is affine in the counter.
    values: HashMap<VarId, Expr>,
}

impl<'a> Addresses<'a> {
    fn new(each: &For, usage: &'a Usage) -> Self {
        let mut assignments = HashMap::new();
        ir::walk(&each.body, &mut |stmt| {
            stmt.assigned().into_iter().for_each(|var| *assignments.entry(var).or_default() += 1)
        });
        Self { usage, counter: each.counter, assignments, values: HashMap::new() }
    }

    fn pass(&mut self, stmt: &Stmt) {
        if let StmtKind::Assign(place, value) = &stmt.kind
            && let Some(var) = place.as_var().filter(|&var| self.assignments[&var] == 1 && !self.usage.get(var).escapes)
        {
            const MAX_SIZE: usize = 32;
            let value = Some(self.substituted(value)).filter(|it| it.size() <= MAX_SIZE && self.stride(it).is_some());
            self.values.extend(value.map(|value| (var, value)));
        }
    }

    fn substituted(&self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        expr.walk_mut(&mut |part| {
            if let Some(value) = part.as_var().and_then(|var| self.values.get(&var)) {
                *part = value.clone();
            }
        });
        expr
    }

    /// A place without the body's variables, if it is a number in one of the kernel's buffers and far from the next iteration's.
    fn element(&self, place: &Expr) -> Option<Expr> {
        let ExprKind::Deref(pointer) = &place.kind else { return None };
        let ExprKind::Offset(buffer, index) = &pointer.kind else { return None };
        let is_buffer = |var| self.usage.get(var).is_param && self.usage.is_fixed(var);
        (place.ty.is_scalar()
            && space_of(place) == Space::Global
            && buffer.as_var().is_some_and(is_buffer)
            && STRIDES.contains(&self.stride(&self.substituted(index))?))
        .then(|| self.substituted(place))
    }

    /// What each iteration adds to an integer, modulo 2³².
    fn stride(&self, expr: &Expr) -> Option<i128> {
        let constant = |expr: &Expr| expr.as_const().filter(|&value| value < 1 << 31).map(i128::from);
        let product = |a: &Expr, b: &Expr| match (self.stride(a)?, self.stride(b)?) {
            (0, 0) => Some(0),
            (stride, 0) => stride.checked_mul(constant(b)?),
            (_, stride) => stride.checked_mul(constant(a)?),
        };
        match &expr.kind {
            _ if !matches!(expr.ty, Ty::Int(_)) || expr.ty.device_size() < 4 => None,
            ExprKind::Var(var) if self.assignments.contains_key(var) || self.usage.get(*var).escapes => None,
            ExprKind::Var(var) => Some((*var == self.counter).into()),
            ExprKind::Const(..) | ExprKind::Query(..) => Some(0),
            ExprKind::Cast(operand) => self.stride(operand),
            ExprKind::Binary(BinaryOp::Add, a, b) => self.stride(a)?.checked_add(self.stride(b)?),
            ExprKind::Builtin(Builtin::ExactAdd, args) => self.stride(&args[0])?.checked_add(self.stride(&args[1])?),
            ExprKind::Binary(BinaryOp::Mul, a, b) => product(a, b),
            ExprKind::Builtin(Builtin::ExactMul, args) => product(&args[0], &args[1]),
            _ => None,
        }
    }
}

/// Makes the loop that loads at the end of `out`, and has the old one read its arrays.
fn distribute(each: &mut For, count: u64, loads: Vec<Load>, entry: &mut Function, out: &mut Vec<Stmt>) {
    let (span, about) = (each.start.span, entry.vars[each.counter].clone());
    let (label, vars) = (entry.new_label(), &mut entry.vars);
    let counter = new_var(vars, &about.name, about.ty, span);
    let [old, new] = [each.counter, counter].map(|var| variable(vars, var, span));
    let (mut body, mut arrays) = (Vec::new(), Vec::<(Expr, Expr)>::new());
    for Load { position, written, element } in loads {
        let array = arrays.iter().find(|(known, _)| known.same(&element)).map(|(_, array)| array.clone());
        let array = array.unwrap_or_else(|| {
            let name = buffer_of(&element).map(|buffer| format!("{}_ahead", vars[buffer].name)).unwrap_or_default();
            let array = temporary(vars, &name, Ty::Array(Rc::new(element.ty.clone()), count), span);
            let mut load = element.clone();
            load.walk_mut(&mut |part| {
                if part.same(&old) {
                    *part = new.clone();
                }
            });
            out.push(Stmt::assign(array.clone(), undefined(array.ty.clone(), span)));
            body.push(Stmt::assign(array.clone().index(new.clone().cast(Ty::U64)), load));
            arrays.push((element, array.clone()));
            array
        });
        let StmtKind::Assign(_, value) = &mut each.body[position].kind else { continue };
        replace_loads(value, &written, &array.index(old.clone().cast(Ty::U64)));
    }
    let (start, end) = (each.start.clone(), each.end.clone());
    out.push(Stmt::new(
        StmtKind::For(Box::new(For { label, counter, start, end, inclusive: each.inclusive, body })),
        span,
    ));
}

fn replace_loads(expr: &mut Expr, load: &Expr, value: &Expr) {
    match expr.kind {
        ExprKind::AddressOf(_) => {}
        _ if expr.same(load) => *expr = value.clone(),
        _ => expr.operands_mut(&mut |operand| replace_loads(operand, load, value)),
    }
}
