//! Places: variables, fields, elements and targets, and the adjustments that lead from one to another.

use super::{Builder, mistake, undefined};
use crate::ast::{self, BinaryOp, ExprId};
use crate::diagnostic::Result;
use crate::ir::{self, Expr, ExprKind, Fault, FaultKind, Message, Piece, StmtKind, Table, TableValue};
use crate::lower::constant::belongs_in_table;
use crate::lower::ty::slice_of;
use crate::span::Span;
use crate::types::{Adjust, Adjustment, Head, Meaning, Ty};

#[derive(Clone)]
pub enum Place {
    /// Perhaps only a value, which is given a place if its address is taken.
    Sized(Expr),
    /// A `[T]` or a `str`, as the reference to it.
    Slice(Expr),
}

pub fn slice(start: Expr, len: Expr) -> Expr {
    let (ty, span) = (slice_of(start.ty.part(0).clone()), start.span);
    Expr::new(ExprKind::Aggregate(vec![start, len]), ty, span)
}

/// A field of a struct, which may be one that is only just being put together.
pub fn project(of: Expr, at: usize) -> Expr {
    match of.kind {
        ExprKind::Aggregate(mut fields) => fields.swap_remove(at),
        ExprKind::Undefined => undefined(of.ty.part(at).clone(), of.span),
        _ => of.field(at),
    }
}

impl Place {
    /// What a reference to a `target` points to.
    pub fn behind(reference: Expr, target: &Ty) -> Self {
        if target.is_unsized() { Self::Slice(reference) } else { Self::Sized(reference.dereference()) }
    }

    pub fn into_expr(self) -> Expr {
        let (Self::Sized(expr) | Self::Slice(expr)) = self;
        expr
    }

    /// Of an array or a slice.
    pub fn len(&self) -> Expr {
        match self {
            Self::Sized(Expr { ty: ir::Ty::Array(_, len), span, .. }) => Expr::usize(*len, *span),
            Self::Sized(slice) | Self::Slice(slice) => project(slice.clone(), 1),
        }
    }

    /// Of an array or a slice, unchecked.
    pub fn element(self, index: Expr) -> Expr {
        match self {
            Self::Sized(array) => array.index(index),
            Self::Slice(slice) => project(slice, 0).offset(index).dereference(),
        }
    }
}

impl Builder<'_, '_> {
    /// An expression, adjusted, as a place. `mutable` says whether it will be written or mutably borrowed.
    pub(super) fn place(&mut self, expr: ExprId, mutable: bool) -> Result<Place> {
        let (inference, span) = (self.inference.clone(), self.span(expr));
        let steps = inference.adjustments(expr);
        let mutable = match steps.last() {
            Some(&Adjustment { kind: Adjust::Borrow { mutable }, .. }) => mutable,
            _ => mutable,
        };
        self.lowerer.deepen(span)?;
        let mut place = self.own_place(expr, mutable)?;
        self.lowerer.depth -= 1;
        let mut ty = &inference.exprs[expr];
        for step in steps {
            place = match step.kind {
                Adjust::Deref => {
                    self.target(place, &self.concrete(ty, span)?, &self.concrete(&step.ty, span)?, mutable, span)?
                }
                Adjust::Unsize => self.unsize(place, mutable, span),
                Adjust::Borrow { mutable } => Place::Sized(self.borrow(place, mutable, span)),
                Adjust::Never => Place::Sized(undefined(self.lowered(&step.ty, span)?, span)),
            };
            ty = &step.ty;
        }
        Ok(place)
    }

    fn own_place(&mut self, expr: ExprId, mutable: bool) -> Result<Place> {
        let span = self.span(expr);
        match (&self.body.exprs[expr].kind, self.inference.meanings.get(expr)) {
            (_, Some(&Meaning::Binding(binding))) => {
                // A closure that only matches a variable against `_` has not captured it.
                let mut place = match self.places.get(binding) {
                    Some(place) => place.clone(),
                    None => undefined(self.lowerer.ty(&self.own_type(expr)?, span)?, span),
                };
                place.span = span;
                Ok(Place::Sized(place))
            }
            (&ast::ExprKind::Field(base, _), Some(&Meaning::Field(at))) => {
                let base = self.place(base, mutable)?.into_expr();
                Ok(Place::Sized(Expr { span, ..project(base, at) }))
            }
            (&ast::ExprKind::Deref(pointer), _) => {
                let place = self.place(pointer, mutable)?;
                self.target(place, &self.type_of(pointer)?, &self.own_type(expr)?, mutable, span)
            }
            (&ast::ExprKind::Index(base, index), _) => self.index(expr, base, index, mutable),
            _ => {
                let value = self.own_value(expr)?;
                // Changing a constant changes a copy.
                Ok(Place::Sized(if mutable && matches!(value.kind, ExprKind::Table(_)) {
                    self.stored("copy", value)
                } else {
                    value
                }))
            }
        }
    }

    /// `*place`, where the place holds a `ty`.
    fn target(&mut self, place: Place, ty: &Ty, target: &Ty, mutable: bool, span: Span) -> Result<Place> {
        if ty.target().is_some() {
            return Ok(match Place::behind(place.into_expr(), target) {
                Place::Sized(place) => Place::Sized(Expr { span, ..place }),
                slice => slice,
            });
        }
        let lang = self.cx.lang();
        let mutable = mutable && self.cx.implements(lang.deref_mut, vec![ty.clone()], span)?;
        let (of_trait, method) = if mutable { (lang.deref_mut, "deref_mut") } else { (lang.deref, "deref") };
        let receiver = self.borrow(place, mutable, span);
        Ok(Place::behind(self.call_trait(of_trait, method, vec![ty.clone()], vec![receiver], span)?, target))
    }

    fn unsize(&mut self, array: Place, mutable: bool, span: Span) -> Place {
        let len = array.len();
        let array = self.addressable(array.into_expr(), mutable);
        Place::Slice(slice(Expr { span, ..array.index(Expr::usize(0, span)).address() }, len))
    }

    pub(super) fn borrow(&mut self, place: Place, mutable: bool, span: Span) -> Expr {
        match place {
            Place::Slice(slice) => slice,
            Place::Sized(place) => Expr { span, ..self.addressable(place, mutable).address() },
        }
    }

    /// Gives a value a place, if it has none.
    pub(super) fn addressable(&mut self, value: Expr, mutable: bool) -> Expr {
        if value.is_place() {
            if let Some(var) = value.root().as_var().filter(|_| mutable) {
                self.fixed.remove(var);
            }
            return value;
        }
        // Rust makes `&CONSTANT` static, so it may outlive this function.
        let may_be_static = !mutable && self.hands_out_references() && !value.any(&mut |part| self.is_named(part));
        if may_be_static && belongs_in_table(&value) {
            let span = value.span;
            return self
                .lowerer
                .table(Table { name: "table".into(), ty: value.ty.clone(), value: TableValue::Known(value) }, span);
        }
        self.traits.lends |= may_be_static;
        let temporary = self.stored("temporary", value);
        self.addressable(temporary, mutable)
    }

    fn is_named(&self, expr: &Expr) -> bool {
        expr.as_var().is_some_and(|var| self.function.vars[var].declared || self.instance.def.is_core())
    }

    pub(super) fn hands_out_references(&self) -> bool {
        fn can_store_one(ty: &ir::Ty) -> bool {
            match ty {
                ir::Ty::Pointer(pointer) => pointer.to.holds_pointer(),
                ir::Ty::Array(element, _) => can_store_one(element),
                ir::Ty::Struct(of) => of.fields.iter().any(|field| can_store_one(&field.ty)),
                _ => false,
            }
        }
        let function = &self.function;
        function.result.as_ref().is_some_and(ir::Ty::holds_pointer)
            || function.params.iter().any(|&param| can_store_one(&function.vars[param].ty))
    }

    fn index(&mut self, expr: ExprId, base: ExprId, index: ExprId, mutable: bool) -> Result<Place> {
        let (span, types) = (self.span(expr), vec![self.type_of(base)?, self.type_of(index)?]);
        let mut place = match self.place(base, mutable)? {
            Place::Sized(array) => Place::Sized(self.addressable(array, mutable)),
            Place::Slice(slice) => Place::Slice(self.reusable("slice", slice)),
        };
        let index = self.after(|builder| builder.value(index), |builder| builder.pin(&mut place))?;
        if matches!(types[0].head(), Head::Array | Head::Slice) && types[1] == Ty::usize() {
            let index = self.reusable("index", index);
            self.check_index(&index, place.len(), span);
            return Ok(Place::Sized(Expr { span, ..place.element(index) }));
        }
        let lang = self.cx.lang();
        let mutable = mutable && self.cx.implements(lang.index_mut, types.clone(), span)?;
        let (of_trait, method) = if mutable { (lang.index_mut, "index_mut") } else { (lang.index, "index") };
        let receiver = self.borrow(place, mutable, span);
        let reference = self.call_trait(of_trait, method, types, vec![receiver, index], span)?;
        Ok(Place::behind(reference, &self.own_type(expr)?))
    }

    fn check_index(&mut self, index: &Expr, len: Expr, span: Span) {
        if matches!((index.as_const(), len.as_const()), (Some(index), Some(len)) if index < len) {
            return;
        }
        let pieces = vec![
            Piece::Text("index out of bounds: the len is ".into()),
            Piece::Value(len.clone(), ir::FormatSpec::default()),
            Piece::Text(" but the index is ".into()),
            Piece::Value(index.clone(), ir::FormatSpec::default()),
        ];
        let fault = Fault { kind: FaultKind::Index, message: Message { pieces } };
        self.emit(StmtKind::Check(index.clone().binary(BinaryOp::Lt, len), fault), span);
    }

    /// A place that is assigned to.
    pub(super) fn writable(&mut self, expr: ExprId) -> Result<Expr> {
        match self.place(expr, true)? {
            Place::Sized(place) => Ok(if place.is_place() { place } else { self.stored("temporary", place) }),
            Place::Slice(_) => Err(mistake(self.span(expr), "a whole slice cannot be assigned to")),
        }
    }
}
