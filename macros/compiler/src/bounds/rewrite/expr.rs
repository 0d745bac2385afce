//! Rewrites expressions.

use super::{Rewriter, Width, halved, is_long};
use crate::bounds::analysis::{At, index};
use crate::ir::{BinaryOp, Builtin, Expr, ExprKind, Ty, Var, VarId};

impl Rewriter<'_> {
    /// The same value, of the same type.
    pub(super) fn whole(&mut self, expr: &Expr) -> Expr {
        if let Some(narrow) = self.on_small_operands(expr) {
            return narrow.cast(expr.ty.clone());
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

    /// The low half of a 64-bit integer, with its signedness. Anything else stays whole.
    pub(super) fn low(&mut self, expr: &Expr) -> Expr {
        if !is_long(&expr.ty) {
            return self.whole(expr);
        }
        if let Some(narrow) = self.on_small_operands(expr) {
            return narrow;
        }
        let ty = halved(&expr.ty);
        self.narrows |= expr.as_const().is_none();
        if let Some(half) = expr.as_var().and_then(|var| self.half_of(var)) {
            return Expr::new(ExprKind::Var(half), ty, expr.span);
        }
        let mut boxed = |operand: &Expr| Box::new(self.low(operand));
        let kind = match &expr.kind {
            ExprKind::Const(bits, name) => {
                ExprKind::Const(u64::from(*bits as u32), name.clone().filter(|_| *bits <= i32::MAX as u64))
            }
            ExprKind::Undefined => ExprKind::Undefined,
            ExprKind::Neg(a) => ExprKind::Neg(boxed(a)),
            ExprKind::Not(a) => ExprKind::Not(boxed(a)),
            ExprKind::Binary(op, a, b) if keeps_low_half(*op, b) => ExprKind::Binary(*op, boxed(a), boxed(b)),
            ExprKind::Select(condition, a, b) => ExprKind::Select(boxed(condition), boxed(a), boxed(b)),
            ExprKind::Cast(value) if !value.ty.is_float() => return self.low(value).cast(ty),
            ExprKind::Builtin(Builtin::Given | Builtin::AssumeUniform, args) => return self.low(&args[0]),
            _ => return self.whole(expr).cast(ty),
        };
        Expr::new(kind, ty, expr.span)
    }

    /// An operation that looks at all of its 64-bit operands, done in 32 bits if they fit.
    fn on_small_operands(&mut self, expr: &Expr) -> Option<Expr> {
        let ty = || if is_long(&expr.ty) { halved(&expr.ty) } else { expr.ty.clone() };
        let kind = match &expr.kind {
            ExprKind::Binary(op @ BinaryOp::Shr, a, count) if is_short(count) && self.fits(a) => {
                ExprKind::Binary(*op, Box::new(self.small(a)), Box::new(self.low(count)))
            }
            ExprKind::Binary(op, a, b)
                if (op.is_comparison() || matches!(op, BinaryOp::Div | BinaryOp::Rem))
                    && self.fits(a)
                    && self.fits(b) =>
            {
                ExprKind::Binary(*op, Box::new(self.small(a)), Box::new(self.small(b)))
            }
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max), args)
                if args.iter().all(|arg| self.fits(arg)) =>
            {
                ExprKind::Builtin(*builtin, args.iter().map(|arg| self.small(arg)).collect())
            }
            ExprKind::Cast(value) if expr.ty.is_float() && self.fits(value) => {
                ExprKind::Cast(Box::new(self.small(value)))
            }
            _ => return None,
        };
        Some(Expr::new(kind, ty(), expr.span))
    }

    fn fits(&self, expr: &Expr) -> bool {
        is_long(&expr.ty)
            && (self.small.contains_key(&At::expr(expr)) || expr.as_var().is_some_and(|var| self.can_fit(var)))
    }

    /// All of a value that fits, in 32 bits.
    fn small(&mut self, expr: &Expr) -> Expr {
        match (self.small.get(&At::expr(expr)), expr.as_var()) {
            (_, Some(var)) if self.widths[index(var)] == Width::Fits => {}
            (Some(&excess), _) => self.excesses.push(excess),
            (None, var) => self.need_whole(var.expect("only a variable fits by what it is given")),
        }
        self.low(expr)
    }

    /// The variable that holds the low half of this one.
    fn half_of(&mut self, var: VarId) -> Option<VarId> {
        match &mut self.widths[index(var)] {
            Width::Full => None,
            Width::Low | Width::Fits => Some(var),
            Width::Parameter(half) => Some(*half.get_or_insert_with(|| {
                let Var { name, ty, span, .. } = &self.new.vars[var];
                self.new.vars.alloc(Var {
                    name: format!("{name}32").into(),
                    declared: true,
                    ty: halved(ty),
                    span: *span,
                })
            })),
        }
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
