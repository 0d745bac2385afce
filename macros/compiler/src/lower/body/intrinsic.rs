//! The functions that `core` declares and the compiler provides.

use super::place::{project, slice};
use super::value::tag_of;
use super::{Builder, mistake, undefined};
use crate::diagnostic::{Diagnostic, Result, Topic};
use crate::ir::{self, BinaryOp, Builtin, Effect, Expr, ExprKind, LocalMemory, Query, StmtKind};
use crate::lower::layout;
use crate::span::Span;
use crate::types::Instance;

impl Builder<'_, '_> {
    pub(super) fn intrinsic(&mut self, callee: &Instance, args: Vec<Expr>, span: Span) -> Result<Expr> {
        let name = &*self.cx.item(callee.def).name;
        let ty = self.lowerer.ty(&self.cx.concrete(&self.cx.declaration(callee.def)?.ty, callee, span)?, span)?;
        if let Some(builtin) = Builtin::named(name) {
            let is_wide = callee.args.first().and_then(|ty| ty.as_int()).is_some_and(|int| int.bits() == 128);
            return match builtin {
                Builtin::AssumeUniform => Ok(self.uniform(args[0].clone())),
                Builtin::Reinterpret if args[0].ty == ty => Ok(args[0].clone()),
                _ if is_wide => self.call_wide(name, callee.args.clone(), args, span),
                _ => Ok(Expr::new(ExprKind::Builtin(builtin, args), ty, span)),
            };
        }
        if let Some(query) = Query::named(name) {
            return Ok(query_in(query, args.first(), &ty, span));
        }
        if let Some(effect) = Effect::named(name) {
            let result = if ty.is_empty() { undefined(ty, span) } else { self.temporary(name, ty, span) };
            self.emit(StmtKind::Effect { result: result.as_var(), effect, args }, span);
            return Ok(result);
        }
        let arg = |at: usize| args[at].clone();
        Ok(match name {
            "start" | "low" => project(arg(0), 0),
            "len" | "high" => project(arg(0), 1),
            "slice" => slice(arg(0), arg(1)),
            "offset" => arg(0).offset(arg(1)),
            "join" => Expr::new(ExprKind::Aggregate(vec![arg(1), arg(0)]), ty, span),
            "recast" if args[0].ty != ty => Expr::new(ExprKind::PointerCast(Box::new(arg(0))), ty, span),
            "recast" | "str_bytes" | "char_from" => arg(0),
            "undefined" => undefined(ty, span),
            "same_type" => Expr::bool(callee.args[0] == callee.args[1], span),
            "size_of" | "align_of" => self.measure(callee, name == "size_of", span)?,
            "discriminant" if args[0].ty.part(0).is_empty() || self.cx.as_enum(&callee.args[0]).is_none() => Expr::constant(0, ty, span),
            "discriminant" => tag_of(arg(0).dereference()).cast(ty),
            "per_item_scratch" => {
                let ty = ty.part(0).clone();
                let memory = LocalMemory { name: "scratch".into(), span, ty: ty.clone(), per_item: true };
                let memory = self.lowerer.module.local_memory.alloc(memory);
                self.emit(StmtKind::Reserve(memory), span);
                Expr::new(ExprKind::LocalMemory(memory), ty, span).address()
            }
            // The language's own `Clone`, for closures and functions.
            "clone" if callee.args[0].is_code() => arg(0).dereference(),
            _ => return Err(mistake(span, &format!("kernels know of no `{name}` for `{}`", self.cx.show_concrete(&callee.args[0])))),
        })
    }

    /// The IR's `assume_uniform` is for scalars.
    fn uniform(&mut self, value: Expr) -> Expr {
        let (ty, span) = (value.ty.clone(), value.span);
        let kind = match &ty {
            ir::Ty::Struct(of) => {
                let value = self.reusable("uniform", value);
                ExprKind::Aggregate((0..of.fields.len()).map(|at| self.uniform(project(value.clone(), at))).collect())
            }
            ir::Ty::Array(_, len) => {
                let value = self.stored("uniform", value);
                ExprKind::Aggregate((0..*len).map(|at| self.uniform(value.clone().index(Expr::usize(at, span)))).collect())
            }
            ir::Ty::Pointer(_) => return value,
            _ => ExprKind::Builtin(Builtin::AssumeUniform, vec![value]),
        };
        Expr::new(kind, ty, span)
    }

    fn measure(&self, callee: &Instance, size: bool, span: Span) -> Result<Expr> {
        let layout = layout(self.cx, &callee.args[0], span)?.ok_or_else(|| {
            let message = format!("Rust does not promise a layout for `{}`", self.cx.show_concrete(&callee.args[0]));
            Diagnostic::new(Topic::Layout, span, message).help("measure numbers, arrays and `#[repr(C)]` structs")
        })?;
        Ok(Expr::usize(if size { layout.size } else { layout.align }, span))
    }
}

/// The dimension is a constant in the IR, so a variable one chooses among the three.
fn query_in(query: Query, dimension: Option<&Expr>, ty: &ir::Ty, span: Span) -> Expr {
    let of = |dimension| Expr::new(ExprKind::Query(query, dimension), ty.clone(), span);
    match dimension.map(|dimension| (dimension, dimension.as_const())) {
        None => of(0),
        Some((_, Some(known))) => of(known.min(2) as usize),
        Some((dimension, None)) => [1, 0].into_iter().fold(of(2), |otherwise, at| {
            let is_this = dimension.clone().binary(BinaryOp::Eq, Expr::usize(at as u64, span));
            Expr::new(ExprKind::Select(Box::new(is_this), Box::new(of(at)), Box::new(otherwise)), ty.clone(), span)
        }),
    }
}
