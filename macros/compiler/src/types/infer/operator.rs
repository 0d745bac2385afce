//! Operators: built in on scalars, and trait calls on anything else.

use super::{Expect, Infer};
use crate::ast::{BinaryOp, DefId, ExprId, Int};
use crate::diagnostic::Result;
use crate::span::Span;
use crate::types::Ty;
use crate::types::solve::Kind;

impl Infer<'_> {
    /// The scalar that `ty` is or, as std's `impl`s allow, refers to.
    fn scalar(&mut self, ty: &Ty) -> Result<Option<Ty>> {
        let mut ty = self.learn_head(ty)?;
        if let Some(target) = ty.target() {
            ty = self.learn_head(&target.clone())?;
        }
        let is_scalar = match self.solver.table.kind(&ty) {
            Some(kind) => kind != Kind::Any,
            None => ty.is_scalar() || (ty.is_abstract() && self.solver.is_bound_by(&ty, self.cx.lang().number)?),
        };
        Ok(is_scalar.then_some(ty))
    }

    /// Like `learn`, but a literal's type is good enough as it is.
    fn learn_head(&mut self, ty: &Ty) -> Result<Ty> {
        if self.solver.table.kind(ty) == Some(Kind::Any) { self.learn(ty) } else { Ok(self.solver.table.shallow(ty)) }
    }

    pub(super) fn unary(&mut self, of_trait: DefId, operand: ExprId, expect: Expect) -> Result<Ty> {
        let ty = self.expr(operand, expect)?;
        if ty.is_never() {
            return Ok(ty);
        }
        if let Some(scalar) = self.scalar(&ty)? {
            return Ok(scalar);
        }
        self.solver.span = self.span(operand);
        self.associated(of_trait, "Output", vec![ty])
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        assigns: bool,
        span: Span,
    ) -> Result<Ty> {
        let left_ty = self.steered(left, None)?;
        let Some(left_scalar) = self.scalar(&left_ty)? else {
            // If only one `impl` fits, it says what the right operand must be.
            let right_ty = self.fresh();
            let result = self.overloaded(op, assigns, [left_ty, right_ty.clone()], span)?;
            self.solver.settle()?;
            self.coerced(right, &right_ty)?;
            return Ok(result);
        };
        let mut right_ty = self.expr(right, Expect::Nothing)?;
        if right_ty.is_never() {
            self.coerce(right, &left_scalar)?;
            right_ty = left_scalar.clone();
        }
        let Some(right_scalar) = self.scalar(&right_ty)? else {
            return self.overloaded(op, assigns, [left_ty, right_ty], span);
        };
        if !op.is_shift() {
            self.demand(&right_scalar, &left_scalar, self.span(right))?;
        } else if left_scalar.is_abstract() && !self.solver.owner.is_core() {
            // All that rustc knows of an `Integer` is that it shifts by a `u32`.
            self.solver.table.unify(&right_scalar, &Ty::int(Int::U32));
        }
        Ok(match (assigns, op.is_comparison()) {
            (true, _) => Ty::unit(),
            (_, true) => Ty::bool(),
            _ => left_scalar,
        })
    }

    fn overloaded(&mut self, op: BinaryOp, assigns: bool, operands: [Ty; 2], span: Span) -> Result<Ty> {
        let of_trait = self.cx.lang().operator(op, assigns);
        self.solver.span = span;
        if !assigns && !op.is_comparison() {
            return self.associated(of_trait, "Output", operands.into());
        }
        self.solver.require_trait(of_trait, operands.into());
        Ok(if assigns { Ty::unit() } else { Ty::bool() })
    }
}
