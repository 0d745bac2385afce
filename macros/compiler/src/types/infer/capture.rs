//! Finds what each closure captures, and whether by value, as Rust 2021 does.
//!
//! This matters for meaning, not for speed: a closure that moves a value, or uses only what a reference points to, may
//! outlive the variable or see it reassigned.

use super::Infer;
use crate::ast::{BindingId, ExprId, ExprKind, PatId, PatKind, Stmt};
use crate::diagnostic::Result;
use crate::types::{Adjust, Capture, Head, Meaning, Ty, spread};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    /// A reference of which only the target is used.
    Through,
    /// Borrowed, assigned to or copied.
    InPlace,
    Moved,
}

/// A variable, and fields within it.
pub(super) type Place = (BindingId, Vec<usize>);

struct Walk<'w, 'a> {
    infer: &'w mut Infer<'a>,
    /// Variables from this one on are the closure's own.
    first_own: u32,
    /// No place here is inside another.
    uses: Vec<(Place, Use)>,
}

impl Infer<'_> {
    pub(super) fn find_captures(&mut self) -> Result<()> {
        for (expr, contents) in self.body.exprs.iter() {
            if let ExprKind::Closure { moves, .. } = contents.kind {
                let capture =
                    |((binding, fields), how)| Capture { binding, fields, by_value: moves || how != Use::InPlace };
                let captures = self.uses(expr)?.into_iter().map(capture).collect();
                self.found.captures.insert(expr, captures);
            }
        }
        Ok(())
    }

    fn uses(&mut self, closure: ExprId) -> Result<Vec<(Place, Use)>> {
        let ExprKind::Closure { body, first_binding, .. } = self.body.exprs[closure].kind else {
            return Ok(Vec::new());
        };
        if let Some(known) = self.closure_uses.get(closure) {
            return Ok(known.clone());
        }
        let mut walk = Walk { infer: self, first_own: first_binding, uses: Vec::new() };
        walk.value(body)?;
        let uses = walk.uses;
        self.closure_uses.insert(closure, uses.clone());
        Ok(uses)
    }
}

impl Walk<'_, '_> {
    fn record(&mut self, mut place: Place, mut how: Use) {
        if place.0.into_raw().into_u32() >= self.first_own {
            return;
        }
        let overlaps = |a: &Place, b: &Place| a.0 == b.0 && a.1.iter().zip(&b.1).all(|(a, b)| a == b);
        while let Some(at) = self.uses.iter().position(|(other, _)| overlaps(other, &place)) {
            let (other, other_how) = self.uses.remove(at);
            place.1.truncate(other.1.len());
            how = how.max(other_how);
        }
        self.uses.push((place, how));
    }

    /// What using a `ty` by value does to the place that it comes from.
    fn by_value(&mut self, ty: &Ty) -> Result<Use> {
        let copy = self.infer.cx.lang().copy;
        Ok(match ty.head() {
            Head::Ref { .. } => Use::Through,
            Head::Primitive(_) => Use::InPlace,
            _ if ty.any(&|part| matches!(part.head(), Head::Closure(..))) => Use::Moved,
            _ if self.infer.solver.could_implement(copy, vec![ty.clone()])? => Use::InPlace,
            _ => Use::Moved,
        })
    }

    fn value(&mut self, expr: ExprId) -> Result<()> {
        let is_place = self.place(expr).is_some();
        let how = if is_place { self.by_value(&self.infer.found.exprs[expr].clone())? } else { Use::InPlace };
        self.expr(expr, how)
    }

    fn values(&mut self, all: impl IntoIterator<Item = ExprId>) -> Result<()> {
        all.into_iter().try_for_each(|expr| self.value(expr))
    }

    fn place(&self, expr: ExprId) -> Option<Place> {
        match (&self.infer.body.exprs[expr].kind, self.infer.found.meanings.get(expr)?) {
            (_, &Meaning::Binding(binding)) => Some((binding, Vec::new())),
            (&ExprKind::Field(base, _), &Meaning::Field(at)) if self.infer.found.adjustments(base).is_empty() => {
                let mut place = self.place(base)?;
                place.1.push(at);
                Some(place)
            }
            _ => None,
        }
    }

    fn dereferenced(&self, expr: ExprId) -> Use {
        if self.infer.found.exprs[expr].target().is_some() { Use::Through } else { Use::InPlace }
    }

    fn expr(&mut self, expr: ExprId, how: Use) -> Result<()> {
        let how = match self.infer.found.adjustments(expr).first().map(|step| step.kind) {
            Some(Adjust::Deref) => self.dereferenced(expr),
            Some(_) => Use::InPlace,
            None => how,
        };
        if let Some(place) = self.place(expr) {
            self.record(place, how);
            return Ok(());
        }
        match &self.infer.body.exprs[expr].kind {
            ExprKind::Literal(_) | ExprKind::Path(_) | ExprKind::Continue(_) => Ok(()),
            ExprKind::Tuple(all) | ExprKind::Array(all) => self.values(all.iter().copied()),
            ExprKind::Struct { fields, base, .. } => self.values(fields.iter().map(|field| field.1).chain(*base)),
            ExprKind::Field(of, _) | ExprKind::Borrow { of, .. } => self.expr(*of, Use::InPlace),
            ExprKind::Deref(pointer) => self.expr(*pointer, self.dereferenced(*pointer)),
            ExprKind::Index(place, value) | ExprKind::Assign(place, value) | ExprKind::AssignOp(_, place, value) => {
                self.expr(*place, Use::InPlace)?;
                self.value(*value)
            }
            ExprKind::Binary(op, a, b) if op.is_comparison() => {
                self.expr(*a, Use::InPlace)?;
                self.expr(*b, Use::InPlace)
            }
            ExprKind::Binary(_, a, b) | ExprKind::And(a, b) | ExprKind::Or(a, b) => self.values([*a, *b]),
            ExprKind::Repeat(a, _)
            | ExprKind::Neg(a)
            | ExprKind::Not(a)
            | ExprKind::Cast(a, _)
            | ExprKind::Loop(_, a) => self.value(*a),
            ExprKind::Break(_, value) | ExprKind::Return(value) => self.values(*value),
            ExprKind::Call(callee, args) => {
                let how = self.called(*callee)?;
                self.expr(*callee, how)?;
                self.values(args.iter().copied())
            }
            ExprKind::MethodCall { receiver, args, .. } => self.values([receiver].into_iter().chain(args).copied()),
            ExprKind::Closure { moves, .. } => self.inner_closure(expr, *moves),
            ExprKind::Block { stmts, tail, .. } => {
                stmts.iter().try_for_each(|stmt| self.stmt(stmt))?;
                self.values(*tail)
            }
            ExprKind::If(condition, then, otherwise) => self.values([*condition, *then].into_iter().chain(*otherwise)),
            ExprKind::Let(pat, value) => self.matched(*value, [*pat]),
            ExprKind::Match(value, arms) => {
                self.matched(*value, arms.iter().map(|arm| arm.pat))?;
                self.values(arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.body])))
            }
            ExprKind::For { iterable, body, .. } => self.values([*iterable, *body]),
            ExprKind::Panic(format) | ExprKind::Print(format) => {
                format.args.iter().try_for_each(|&arg| self.expr(arg, Use::InPlace))
            }
        }
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result<()> {
        match stmt {
            Stmt::Let { pat, value, otherwise, .. } => {
                value.map_or(Ok(()), |value| self.matched(value, [*pat]))?;
                self.values(*otherwise)
            }
            Stmt::Local { value, .. } => self.values(*value),
            Stmt::Expr(expr) => self.value(*expr),
        }
    }

    /// Calling consumes only what can be called just once.
    fn called(&mut self, callee: ExprId) -> Result<Use> {
        let (ty, infer) = (self.infer.found.exprs[callee].clone(), &mut *self.infer);
        let only_once = match ty.head() {
            Head::Closure(_, closure) => infer.uses(closure)?.iter().any(|(_, how)| *how == Use::Moved),
            _ => ty.is_abstract() && !infer.solver.is_bound_by(&ty, infer.cx.lang().fn_mut)?,
        };
        Ok(if only_once { Use::Moved } else { Use::InPlace })
    }

    fn inner_closure(&mut self, closure: ExprId, moves: bool) -> Result<()> {
        for (place, how) in self.infer.uses(closure)? {
            let how = if moves {
                let ty = self.type_of(&place)?;
                self.by_value(&ty)?
            } else {
                how
            };
            self.record(place, how);
        }
        Ok(())
    }

    fn type_of(&mut self, (binding, fields): &Place) -> Result<Ty> {
        fields.iter().try_fold(self.infer.found.bindings[*binding].clone(), |ty, &at| match ty.head() {
            Head::Adt(def) => self.infer.solver.instantiate(&self.infer.cx.declaration(def)?.fields[0][at], ty.args()),
            _ => Ok(ty.arg(at).clone()),
        })
    }

    fn matched(&mut self, value: ExprId, pats: impl IntoIterator<Item = PatId>) -> Result<()> {
        match self.place(value).filter(|_| self.infer.found.adjustments(value).is_empty()) {
            Some(place) => pats.into_iter().try_for_each(|pat| self.pat(pat, &place, true)),
            None => self.value(value),
        }
    }

    /// `is_exact` says that the pattern matches `place` itself, and not some part of an enum or an array there.
    fn pat(&mut self, pat: PatId, place: &Place, is_exact: bool) -> Result<()> {
        let (kind, matched) = (&self.infer.body.pats[pat].kind, self.infer.found.pats[pat].clone());
        let record =
            |walk: &mut Self, how: Use| walk.record(place.clone(), if is_exact { how } else { how.max(Use::InPlace) });
        if matched.derefs > 0 || matches!(kind, PatKind::Ref(_)) {
            record(self, Use::Through);
            return Ok(());
        }
        let def = if let Head::Adt(def) = matched.ty.head() { Some(def) } else { None };
        let adt = def.and_then(|def| self.infer.cx.adt(def));
        let parts: Vec<(Option<usize>, PatId)> = match kind {
            PatKind::Wild | PatKind::Ref(_) => return Ok(()),
            PatKind::Or(all) => return all.iter().try_for_each(|&each| self.pat(each, place, is_exact)),
            PatKind::Bind { .. } => {
                let how = if matched.by_ref { Use::InPlace } else { self.by_value(&matched.ty)? };
                record(self, how);
                return Ok(());
            }
            PatKind::Value(_) | PatKind::Range { .. } => Vec::new(),
            PatKind::Tuple { fields, gap } | PatKind::TupleStruct { fields, gap, .. } => {
                let count =
                    adt.map_or(matched.ty.args().len(), |adt| adt.variants[matched.variant.unwrap_or(0)].fields.len());
                spread(fields, *gap, count).map(|(at, field)| (Some(at), field)).collect()
            }
            PatKind::Struct { fields, .. } => {
                let position = |name| self.infer.cx.field_position(def?, 0, name);
                fields.iter().map(|(name, field)| (position(name), *field)).collect()
            }
            PatKind::Slice { before, rest, after } => {
                before.iter().chain(rest).chain(after).map(|&it| (None, it)).collect()
            }
        };
        let has_fields = is_exact && (matched.ty.head() == Head::Tuple || adt.is_some_and(|adt| !adt.is_enum));
        if !has_fields || parts.is_empty() {
            record(self, Use::InPlace);
        }
        parts.into_iter().try_for_each(|(at, part)| match at.filter(|_| has_fields) {
            Some(at) => self.pat(part, &(place.0, [&place.1[..], &[at]].concat()), true),
            None => self.pat(part, place, false),
        })
    }
}
