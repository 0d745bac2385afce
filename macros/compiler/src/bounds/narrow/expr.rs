//! Rewrites expressions.

use super::{Narrower, Width, is_long};
use crate::ir::{BinaryOp, Builtin, Expr, ExprKind, Ty, Var};

impl Narrower<'_> {
    /// An expression with the same value and the same type, whose parts may be narrowed.
    pub(super) fn whole(&mut self, expr: &Expr) -> Expr {
        if let Some(narrow) = self.on_small_operands(expr) {
            return narrow.cast(expr.ty.clone());
        }
        if let Some(exact) = self.without_overflow(expr) {
            return exact;
        }
        let mut boxed = |operand: &Expr| Box::new(self.whole(operand));
        let kind = match &expr.kind {
            ExprKind::Var(var) => {
                self.need_whole(*var);
                return if self.is_narrow(*var) { self.low(expr).cast(expr.ty.clone()) } else { expr.clone() };
            }
            ExprKind::Const(..)
            | ExprKind::Undefined
            | ExprKind::Table(_)
            | ExprKind::LocalMemory(_)
            | ExprKind::Query(..) => return expr.clone(),
            ExprKind::Index(array, at) => ExprKind::Index(boxed(array), Box::new(self.low(at))),
            ExprKind::Offset(pointer, by) => ExprKind::Offset(boxed(pointer), Box::new(self.low(by))),
            ExprKind::Binary(op, value, count) if op.is_shift() => {
                ExprKind::Binary(*op, boxed(value), Box::new(self.low(count)))
            }
            ExprKind::Cast(value) if matches!(expr.ty, Ty::Int(int) if int.bits <= 32) => {
                return self.low(value).cast(expr.ty.clone());
            }
            ExprKind::Builtin(Builtin::Given, args) => return self.whole(&args[0]),

            ExprKind::Deref(a) => ExprKind::Deref(boxed(a)),
            ExprKind::Field(a, field) => ExprKind::Field(boxed(a), *field),
            ExprKind::Volatile(a) => ExprKind::Volatile(boxed(a)),
            ExprKind::AddressOf(a) => ExprKind::AddressOf(boxed(a)),
            ExprKind::PointerCast(a) => ExprKind::PointerCast(boxed(a)),
            ExprKind::Repeat(a) => ExprKind::Repeat(boxed(a)),
            ExprKind::Neg(a) => ExprKind::Neg(boxed(a)),
            ExprKind::Not(a) => ExprKind::Not(boxed(a)),
            ExprKind::Cast(a) => ExprKind::Cast(boxed(a)),
            ExprKind::Binary(op, a, b) => ExprKind::Binary(*op, boxed(a), boxed(b)),
            ExprKind::And(a, b) => ExprKind::And(boxed(a), boxed(b)),
            ExprKind::Or(a, b) => ExprKind::Or(boxed(a), boxed(b)),
            ExprKind::Select(a, b, c) => ExprKind::Select(boxed(a), boxed(b), boxed(c)),
            ExprKind::Aggregate(parts) => ExprKind::Aggregate(self.all(parts)),
            ExprKind::Builtin(builtin, args) => ExprKind::Builtin(*builtin, self.all(args)),
        };
        Expr::new(kind, expr.ty.clone(), expr.span)
    }

    pub(super) fn all(&mut self, exprs: &[Expr]) -> Vec<Expr> {
        exprs.iter().map(|expr| self.whole(expr)).collect()
    }

    /// The low half of a 64-bit integer, as an `i32` or a `u32`. Anything else stays whole.
    pub(super) fn low(&mut self, expr: &Expr) -> Expr {
        if !is_long(&expr.ty) {
            return self.whole(expr);
        }
        self.narrows |= expr.as_const().is_none();
        if let Some(narrow) = self.on_small_operands(expr).or_else(|| self.half_of(expr)) {
            return narrow;
        }
        let ty = self.small_type(expr).unwrap_or(Ty::U32);
        let mut boxed = |operand: &Expr, ty: &Ty| Box::new(self.low_as(operand, ty));
        let (kind, ty) = match &expr.kind {
            ExprKind::Const(bits, name) => {
                (ExprKind::Const(u64::from(*bits as u32), name.clone().filter(|_| *bits <= i32::MAX as u64)), ty)
            }
            ExprKind::Undefined => (ExprKind::Undefined, ty),
            ExprKind::Neg(a) => (ExprKind::Neg(boxed(a, &Ty::U32)), Ty::U32),
            ExprKind::Not(a) => (ExprKind::Not(boxed(a, &Ty::U32)), Ty::U32),
            ExprKind::Binary(op, a, b) if keeps_low_half(*op, b) => {
                (ExprKind::Binary(*op, boxed(a, &Ty::U32), boxed(b, &Ty::U32)), Ty::U32)
            }
            ExprKind::Select(condition, a, b) => {
                (ExprKind::Select(boxed(condition, &Ty::Bool), boxed(a, &ty), boxed(b, &ty)), ty)
            }
            ExprKind::Cast(value) if !value.ty.is_float() => {
                let value = self.low(value);
                return if let Ty::I32 | Ty::U32 = value.ty { value } else { value.cast(ty) };
            }
            ExprKind::Builtin(Builtin::Given | Builtin::AssumeUniform, args) => return self.low(&args[0]),
            _ => return self.whole(expr).cast(ty),
        };
        Expr::new(kind, ty, expr.span)
    }

    pub(super) fn low_as(&mut self, expr: &Expr, ty: &Ty) -> Expr {
        let mut low = self.low(expr);
        match &mut low.kind {
            _ if low.ty == *ty => low,
            // A name stands for a value of one type.
            ExprKind::Const(bits, _) if matches!(low.ty, Ty::I32 | Ty::U32) => {
                Expr::constant(*bits, ty.clone(), low.span)
            }
            ExprKind::Undefined => Expr::new(ExprKind::Undefined, ty.clone(), low.span),
            _ => low.cast(ty.clone()),
        }
    }

    /// An operation on 64-bit operands, done in 32 bits because all of them fit.
    fn on_small_operands(&mut self, expr: &Expr) -> Option<Expr> {
        let (kind, ty) = match &expr.kind {
            ExprKind::Binary(op, a, b) if op.is_comparison() => {
                let ty = self.common_type(&[a, b])?;
                (ExprKind::Binary(*op, self.small(a, &ty).into(), self.small(b, &ty).into()), Ty::Bool)
            }
            ExprKind::Binary(op @ (BinaryOp::Div | BinaryOp::Rem | BinaryOp::Shr), a, b)
                if *op != BinaryOp::Shr || is_short(b) =>
            {
                // Unsigned division is the quicker.
                let ty = self
                    .common_type(&[a, if op.is_shift() { a } else { b }])
                    .map(|ty| if a.ty == Ty::U64 { Ty::U32 } else { ty })?;
                let right = if op.is_shift() { self.low(b) } else { self.small(b, &ty) };
                (ExprKind::Binary(*op, self.small(a, &ty).into(), right.into()), ty)
            }
            ExprKind::Binary(op, a, b) if let Some(builtin) = exact(*op) => {
                let ty = self.common_type(&[expr, a, b]).filter(|ty| *ty == Ty::I32)?;
                self.rely_on_fit(expr);
                (ExprKind::Builtin(builtin, vec![self.small(a, &ty), self.small(b, &ty)]), ty)
            }
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max), args) => {
                let ty = self.common_type(&[&args[0], &args[1]])?;
                (ExprKind::Builtin(*builtin, args.iter().map(|arg| self.small(arg, &ty)).collect()), ty)
            }
            ExprKind::Cast(value) if expr.ty.is_float() => {
                let ty = self.small_type(value)?;
                (ExprKind::Cast(self.small(value, &ty).into()), expr.ty.clone())
            }
            _ => return None,
        };
        self.narrows = true;
        Some(Expr::new(kind, ty, expr.span))
    }

    /// An operation on `i32`s that the launch proves not to wrap.
    fn without_overflow(&mut self, expr: &Expr) -> Option<Expr> {
        if !expr.is_wrapping() || !self.is_small_int(expr) {
            return None;
        }
        let (builtin, args) = match &expr.kind {
            ExprKind::Binary(op, a, b) => (exact(*op)?, vec![self.whole(a), self.whole(b)]),
            ExprKind::Neg(a) => (Builtin::ExactSub, vec![Expr::constant(0, Ty::I32, expr.span), self.whole(a)]),
            _ => return None,
        };
        self.rely_on_fit(expr);
        Some(Expr::new(ExprKind::Builtin(builtin, args), Ty::I32, expr.span))
    }

    /// The whole of a value that fits in this 32-bit type.
    fn small(&mut self, expr: &Expr, ty: &Ty) -> Expr {
        self.require_fit(expr);
        self.low_as(expr, ty)
    }

    /// The variable that holds the low half of this one.
    fn half_of(&mut self, expr: &Expr) -> Option<Expr> {
        let var = expr.as_var()?;
        let (half, ty) = match &mut self.widths[var] {
            Width::Full => return None,
            Width::Low | Width::Fits => (var, self.narrow_type(var)),
            Width::Parameter(half) => {
                let Var { name, span, .. } = self.new.vars[var].clone();
                let new =
                    || self.new.vars.alloc(Var { name: format!("{name}32").into(), declared: true, ty: Ty::I32, span });
                (*half.get_or_insert_with(new), Ty::I32)
            }
        };
        Some(Expr::new(ExprKind::Var(half), ty, expr.span))
    }
}

fn exact(op: BinaryOp) -> Option<Builtin> {
    match op {
        BinaryOp::Add => Some(Builtin::ExactAdd),
        BinaryOp::Sub => Some(Builtin::ExactSub),
        BinaryOp::Mul => Some(Builtin::ExactMul),
        _ => None,
    }
}

fn keeps_low_half(op: BinaryOp, right: &Expr) -> bool {
    match op {
        BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor => true,
        BinaryOp::Shl => is_short(right),
        _ => false,
    }
}

/// Whether a shift by this count means the same in 32 bits, which mask it differently.
fn is_short(count: &Expr) -> bool {
    count.as_const().is_some_and(|count| count < 32)
}
