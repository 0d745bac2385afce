//! What C's pointer types say and the IR's do not: whether the target is `const`, and how an array is pointed at.

use std::collections::{HashMap, HashSet};

use la_arena::ArenaMap;

use crate::ir::places::{base_of, pointer_of, space_of, target_space};
use crate::ir::{
    self, Access, Expr, ExprKind, Extent, FunctionId, ParamKind, Program, Space, Stmt, StmtKind, Ty, Usage, VarId,
};
use crate::opencl::layout::{is_array, is_pointer};

/// Something that holds a pointer, and has a type in C.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Holder {
    Var(FunctionId, VarId),
    Result(FunctionId),
    /// Every field, element or target that is a pointer of this type.
    Part(Ty),
}

#[derive(Default)]
pub struct Pointers {
    /// The holders that are written through, or that flow to one that is.
    writable: HashSet<Holder>,
    /// The holders that may point into a buffer that other work-items can write.
    shared: HashSet<Holder>,
    /// The types of the pointers to arrays that step from one array to the next, or are flattened.
    stepped: HashSet<Ty>,
    /// The structs as which memory of another type is seen. C must be told that they may alias it.
    views: HashSet<Ty>,
}

impl Pointers {
    pub fn of(program: &Program, functions: &[FunctionId], usage: &ArenaMap<FunctionId, Usage>) -> Self {
        let mut graph = Graph { program, flows: Vec::new(), found: Self::default() };
        graph.kernel_params();
        for &id in functions {
            let function = &program.module.functions[id];
            for (var, about) in function.vars.iter() {
                if is_pointer(&about.ty) && usage[id].get(var).escapes {
                    let (var, part) = (Holder::Var(id, var), Holder::Part(about.ty.clone()));
                    graph.flows.extend([(var.clone(), part.clone()), (part, var)]);
                }
            }
            ir::walk(&function.body, &mut |stmt| graph.stmt(id, stmt));
        }
        let Graph { flows, mut found, .. } = graph;
        propagate(&mut found.shared, flows.iter().map(|(from, to)| (from, to)));
        propagate(&mut found.writable, flows.iter().map(|(from, to)| (to, from)));
        found
    }

    pub fn is_writable(&self, holder: &Holder) -> bool {
        self.writable.contains(holder)
    }

    pub fn is_view(&self, ty: &Ty) -> bool {
        self.views.contains(ty)
    }

    fn add_view(&mut self, ty: &Ty) {
        if let view @ Ty::Struct(of) = ty.innermost() {
            self.views.insert(view.clone());
            of.fields.iter().for_each(|field| self.add_view(&field.ty));
        }
    }

    /// Whether C lets this pointer be written through.
    pub fn may_write(&self, function: FunctionId, pointer: &Expr) -> bool {
        holders(function, pointer).iter().all(|holder| self.is_writable(holder))
    }

    /// Whether another work-item may write this place.
    pub fn is_shared(&self, function: FunctionId, place: &Expr) -> bool {
        match (space_of(place), pointer_of(place)) {
            (Space::Local, _) => true,
            (Space::Global, Some(pointer)) => holders(function, pointer).iter().any(|each| self.shared.contains(each)),
            _ => false,
        }
    }

    /// Whether C can point at the first element where this type points at an array: `p[i]` reads better than `(*p)[i]`.
    pub fn decays(&self, pointer: &Ty) -> bool {
        is_array(pointer.part(0)) && !self.stepped.contains(pointer)
    }
}

/// Where a pointer may have been read from.
fn holders(function: FunctionId, pointer: &Expr) -> Vec<Holder> {
    let base = base_of(pointer);
    match &base.kind {
        ExprKind::Var(var) => vec![Holder::Var(function, *var)],
        ExprKind::Field(..) | ExprKind::Index(..) | ExprKind::Deref(_) => vec![Holder::Part(base.ty.clone())],
        ExprKind::Select(_, a, b) => [holders(function, a), holders(function, b)].concat(),
        ExprKind::Volatile(place) => holders(function, place),
        ExprKind::Builtin(_, args) => holders(function, &args[0]),
        _ => Vec::new(),
    }
}

fn propagate<'a>(set: &mut HashSet<Holder>, edges: impl Iterator<Item = (&'a Holder, &'a Holder)>) {
    let mut next: HashMap<&Holder, Vec<&Holder>> = HashMap::new();
    edges.for_each(|(from, to)| next.entry(from).or_default().push(to));
    let mut pending: Vec<Holder> = set.iter().cloned().collect();
    while let Some(holder) = pending.pop() {
        for &to in next.get(&holder).into_iter().flatten() {
            if set.insert(to.clone()) {
                pending.push(to.clone());
            }
        }
    }
}

/// The flows of pointers from one holder to another.
struct Graph<'a> {
    program: &'a Program,
    flows: Vec<(Holder, Holder)>,
    found: Pointers,
}

impl Graph<'_> {
    fn kernel_params(&mut self) {
        let entry = self.program.kernel.entry;
        for (param, vars) in self.program.entry_params() {
            let ParamKind::Memory { access, extent, .. } = param.kind else { continue };
            if access != Access::Read {
                self.found.writable.insert(Holder::Var(entry, vars[0]));
                if extent != Extent::Each {
                    self.found.shared.insert(Holder::Var(entry, vars[0]));
                }
            }
            if extent != Extent::One {
                self.found.stepped.insert(self.program.module.functions[entry].vars[vars[0]].ty.clone());
            }
        }
    }

    fn stmt(&mut self, id: FunctionId, stmt: &Stmt) {
        stmt.exprs(&mut |expr| expr.walk(&mut |expr| self.expr(id, expr)));
        match &stmt.kind {
            StmtKind::Assign(place, value) => {
                if is_pointer(&place.ty) {
                    holders(id, place).into_iter().for_each(|holder| self.flow(id, value, holder));
                }
                if let Some(pointer) = pointer_of(place) {
                    self.found.writable.extend(holders(id, pointer));
                }
            }
            StmtKind::Call { result, function, args } => {
                let callee = &self.program.module.functions[*function];
                for (arg, &param) in args.iter().zip(&callee.params) {
                    self.flow(id, arg, Holder::Var(*function, param));
                }
                if let Some(result) = result.filter(|_| callee.result.as_ref().is_some_and(is_pointer)) {
                    self.flows.push((Holder::Result(*function), Holder::Var(id, result)));
                }
            }
            // A matrix instruction takes only the address of what is not private.
            StmtKind::Effect { effect, args, .. } if effect.is_matrix() => {
                for pointer in args.iter().filter(|arg| is_pointer(&arg.ty) && target_space(&arg.ty) == Space::Private)
                {
                    self.found.writable.extend(holders(id, pointer));
                }
            }
            StmtKind::Effect { args, .. } => {
                for pointer in args.iter().filter(|arg| is_pointer(&arg.ty) && target_space(&arg.ty) != Space::Constant)
                {
                    self.found.writable.extend(holders(id, pointer));
                }
            }
            StmtKind::Return(Some(value)) => self.flow(id, value, Holder::Result(id)),
            _ => {}
        }
    }

    fn expr(&mut self, id: FunctionId, expr: &Expr) {
        match &expr.kind {
            ExprKind::Aggregate(_) | ExprKind::Repeat(_) if expr.ty.holds_pointer() => {
                expr.operands(&mut |part| self.flow(id, part, Holder::Part(part.ty.clone())));
            }
            ExprKind::PointerCast(from) if from.ty.part(0).innermost() != expr.ty.part(0).innermost() => {
                self.found.add_view(expr.ty.part(0));
            }
            ExprKind::Offset(..) if is_array(expr.ty.part(0)) => _ = self.found.stepped.insert(expr.ty.clone()),
            // A pointer to the first row's first element must stay in that row, and Rusticl counts on it.
            ExprKind::PointerCast(rows) if is_array(rows.ty.part(0)) => _ = self.found.stepped.insert(rows.ty.clone()),
            _ => {}
        }
    }

    fn flow(&mut self, id: FunctionId, value: &Expr, to: Holder) {
        if is_pointer(&value.ty) {
            self.flows.extend(holders(id, value).into_iter().map(|from| (from, to.clone())));
        }
    }
}
