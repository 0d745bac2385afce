//! Closures: a struct of captures where one is made, and a function that takes a pointer to it.

use super::place::{Place, project};
use super::{Builder, mistake, undefined};
use crate::ast::{self, ExprId, PatId};
use crate::diagnostic::Result;
use crate::ir::{self, Expr, ExprKind};

impl Builder<'_, '_> {
    pub(super) fn closure(&mut self, expr: ExprId) -> Result<Expr> {
        let (inference, span) = (self.inference.clone(), self.span(expr));
        let mut captured = Vec::new();
        for capture in &inference.captures[expr] {
            let whole =
                self.places.get(capture.binding).ok_or_else(|| mistake(span, "this uses a variable too early"))?;
            let place = capture.fields.iter().fold(whole.clone(), |place, &at| project(place, at));
            captured.push(if capture.by_value { place } else { self.borrow(Place::Sized(place), true, span) });
        }
        Ok(Expr::new(ExprKind::Aggregate(captured), self.own_ir_type(expr)?, span))
    }

    /// Starts a closure's function: gives each captured variable its place, and returns the parameters and the body.
    pub(super) fn enter_closure(&mut self, expr: ExprId) -> Result<(Vec<PatId>, ExprId)> {
        let (inference, span) = (self.inference.clone(), self.span(expr));
        let ast::ExprKind::Closure { params, body, .. } = &self.body.exprs[expr].kind else {
            return Err(mistake(span, "this is no closure"));
        };
        let ty = ir::Ty::pointer_to(self.own_ir_type(expr)?);
        let captures = self.new_parameter("captures".into(), ty, span).dereference();
        for (at, capture) in inference.captures[expr].iter().enumerate() {
            let ty = self.lowered(&inference.bindings[capture.binding], span)?;
            let field = captures.clone().field(at);
            let whole = self.places.entry(capture.binding).or_insert_with(|| undefined(ty, span));
            *part_of(whole, &capture.fields) = if capture.by_value { field } else { field.dereference() };
        }
        Ok((params.iter().map(|param| param.0).collect(), *body))
    }
}

/// The slot for one captured field, in a variable whose other fields are not there.
fn part_of<'e>(whole: &'e mut Expr, fields: &[usize]) -> &'e mut Expr {
    let Some((&at, deeper)) = fields.split_first() else { return whole };
    if let (ExprKind::Undefined, ir::Ty::Struct(of)) = (&whole.kind, &whole.ty) {
        whole.kind =
            ExprKind::Aggregate(of.fields.iter().map(|field| undefined(field.ty.clone(), whole.span)).collect());
    }
    let ExprKind::Aggregate(parts) = &mut whole.kind else { unreachable!("captures do not overlap") };
    part_of(&mut parts[at], deeper)
}
