//! Assignments. An array or a struct is assigned piece by piece, or a vector at a time.

use super::c_expr::{CExpr, Precedence};
use super::function::FunctionWriter;
use super::types::number_name;
use crate::ir::places::space_of;
use crate::ir::{Expr, ExprKind, Space, Ty};
use crate::opencl::analysis::vectors::VectorMove;
use crate::opencl::layout::{MAX_CLEARED_BYTES, is_aggregate, is_array};

/// The longest copy that is unrolled. PoCL leaves even a short loop rolled, and then keeps both arrays in memory.
const MAX_UNROLLED: u64 = 16;
/// The most sums that a tile has for each item. They must stay in registers when it is moved.
const MAX_SUMS: u64 = 256;

/// Whether assigning this value needs no code. Small things get zeros, as C warns when unset ones are copied.
pub fn is_left_unset(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Undefined) && (is_array(&value.ty) || value.ty.device_size() > MAX_CLEARED_BYTES)
}

/// A vector with no more lanes is listed lane by lane. PoCL optimises worse around `vload` and `vstore`, which it links in late.
const MAX_LISTED_LANES: u64 = 4;

impl<'a> FunctionWriter<'a, '_> {
    pub fn assign(&mut self, place: &'a Expr, value: &'a Expr) {
        if let Some(var) = place.as_var().filter(|&var| self.is_initialising(Some(var))) {
            let value = self.initialiser(value);
            return self.set(var, &value);
        }
        if is_left_unset(value) || place.as_var().is_some() && place.same(value) {
            return;
        }
        let target = self.place(place);
        if let Some(update) = self.update(place, value) {
            let target = if update.ends_with("++") || update.ends_with("--") {
                target.at(Precedence::Postfix)
            } else {
                target.text
            };
            self.lines.line(&format!("{target}{update};"));
        } else if let Some(&how) = self.vector_moves.get(&place.id) {
            self.move_vectors(&target, place, value, how);
        } else {
            self.store(target, value);
        }
    }

    fn store(&mut self, target: CExpr, value: &'a Expr) {
        match (&value.kind, &value.ty) {
            _ if is_left_unset(value) || value.ty.is_empty() => {}
            (ExprKind::Aggregate(parts), Ty::Array(..)) => {
                parts.iter().enumerate().for_each(|(at, part)| self.store(target.clone().subscript(at), part));
            }
            (ExprKind::Aggregate(parts), Ty::Struct(of)) => {
                let names = self.unit.struct_names(of);
                parts.iter().zip(&names.fields).for_each(|(part, name)| self.store(target.clone().member(name), part));
            }
            (ExprKind::Repeat(part), Ty::Array(_, len)) => {
                self.for_each(*len, |this, k| this.store(target.subscript(k), part))
            }
            (ExprKind::Volatile(place), ty) if is_aggregate(ty) => {
                let source = self.place(place);
                self.copy(target, source, &value.ty, Some(space_of(place)));
            }
            (kind, ty) if is_aggregate(ty) && !matches!(kind, ExprKind::Undefined) => {
                let source = self.place(value);
                self.copy(target, source, &value.ty, None);
            }
            _ => {
                let value = self.expr(value);
                self.lines.line(&format!("{target} = {value};"));
            }
        }
    }

    /// Copies a value scalar by scalar. `volatile` is the space of the source, if it must be loaded so.
    pub fn copy(&mut self, target: CExpr, source: CExpr, ty: &Ty, volatile: Option<Space>) {
        if let Ty::Array(element, len) = ty {
            return self
                .for_each(*len, |this, k| this.copy(target.subscript(k), source.subscript(k), element, volatile));
        }
        if let Ty::Struct(of) = ty {
            let names = self.unit.struct_names(of);
            for (field, name) in of.fields.iter().zip(&names.fields).filter(|(field, _)| !field.ty.is_empty()) {
                self.copy(target.clone().member(name), source.clone().member(name), &field.ty, volatile);
            }
            return;
        }
        let source = match volatile {
            Some(space) => self.load_once(source, ty, space),
            None => source,
        };
        self.lines.line(&format!("{target} = {source};"));
    }

    fn for_each(&mut self, len: u64, write: impl FnOnce(&mut Self, &str)) {
        let scope = self.unit.namer.open_scope();
        let k = self.unit.namer.variable("k", false);
        let ty = if len <= i32::MAX as u64 { "int" } else { "ulong" };
        let head = format!("for ({ty} {k} = 0; {k} < {len}; {k}++)");
        if len <= MAX_UNROLLED || len <= MAX_SUMS && self.has_tiles() {
            self.lines.line("#pragma unroll");
        }
        self.headed(&head, |this| write(this, &k));
        self.unit.namer.close_scope(scope);
    }

    /// Moves whole vectors, behind a test of the address if the side in the buffer may be unaligned.
    fn move_vectors(&mut self, target: &CExpr, place: &'a Expr, value: &'a Expr, how: VectorMove) {
        if how.is_aligned {
            return self.move_aligned(target, value, how);
        }
        let address = self.place(if how.is_store { place } else { value }).cast("size_t");
        self.lines.line(&format!("if ({address} % {} == 0) {{", how.bytes));
        self.scope(|this| this.move_aligned(target, value, how));
        self.lines.line("} else {");
        self.scope(|this| this.store(target.clone(), value));
        self.lines.line("}");
    }

    fn move_aligned(&mut self, target: &CExpr, value: &'a Expr, how: VectorMove) {
        let number = value.ty.part(0);
        let lanes = how.bytes / number.device_size();
        let vector = format!("{}{lanes}", number_name(number));
        let in_memory = match how.is_aligned || how.is_value_aligned {
            true => self.unit.support.buffer_vector(&vector, number.device_size()),
            false => vector.clone(),
        };
        for at in 0..value.ty.device_size() / how.bytes {
            let index = CExpr::atom(at.to_string());
            let source = match &value.kind {
                ExprKind::Aggregate(parts) => {
                    let parts = &parts[(at * lanes) as usize..][..lanes as usize];
                    CExpr::call(&format!("({vector})"), &parts.iter().map(|part| self.exact(part)).collect::<Vec<_>>())
                }
                _ if how.is_store && !how.is_value_aligned && lanes <= MAX_LISTED_LANES => {
                    let parts = Vec::from_iter((0..lanes).map(|lane| self.place(value).subscript(at * lanes + lane)));
                    CExpr::call(&format!("({vector})"), &parts)
                }
                _ if how.is_store && !how.is_value_aligned => {
                    CExpr::call(&format!("vload{lanes}"), &[index.clone(), self.place(value)])
                }
                _ => self.place(value).cast(&format!("__global const {in_memory} *")).subscript(at),
            };
            let line = match how.is_store {
                true => {
                    format!("{} = {source};", target.clone().cast(&format!("__global {in_memory} *")).subscript(at))
                }
                false if lanes <= MAX_LISTED_LANES => {
                    let name = self.unit.namer.variable("vector", false);
                    self.lines.line(&format!("const {vector} {name} = {source};"));
                    let part = |lane| format!("{} = {name}.s{lane};", target.clone().subscript(at * lanes + lane));
                    Vec::from_iter((0..lanes).map(part)).join(" ")
                }
                false => format!("{};", CExpr::call(&format!("vstore{lanes}"), &[source, index, target.clone()])),
            };
            self.lines.line(&line);
        }
    }
}
