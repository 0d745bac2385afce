//! Blocks, `let` with its marks, and assignment.

use syn::Expr;

use super::Reader;
use super::attribute::Place;
use super::build::let_statement;
use super::expr::{attributes_of, member_name};
use super::pattern::Refutable;
use crate::ast::{Base, ExprId, ExprKind, GenericArg, Label, Mark, PatId, PatKind, Path, Stmt, Type};
use crate::diagnostic::{Diagnostic, Topic};
use crate::span::Span;
use crate::syntax::names::{Meaning, Namespace, ScopeKind};

impl Reader<'_> {
    pub(super) fn block(&mut self, block: &syn::Block, label: Option<Label>) -> ExprId {
        let (scope, entered) = (self.scope, self.body.variables.enter());
        if block.stmts.iter().any(|statement| matches!(statement, syn::Stmt::Item(_))) {
            self.scope = self.scopes.add(ScopeKind::Block, scope);
            self.record_scope(block, self.scope);
            self.nested_items(block.stmts.iter().filter_map(|statement| match statement {
                syn::Stmt::Item(item) => Some(item),
                _ => None,
            }));
        }
        let (mut stmts, mut tail) = (Vec::new(), None);
        for (at, statement) in block.stmts.iter().enumerate() {
            let (expr, semicolon) = match statement {
                syn::Stmt::Item(_) => continue,
                syn::Stmt::Local(declaration) => {
                    stmts.push(self.declaration(declaration));
                    continue;
                }
                syn::Stmt::Expr(expr, semicolon) => (self.expr(expr), semicolon),
                syn::Stmt::Macro(call) => {
                    self.attributes(&call.attrs, Place::Other);
                    (self.macro_call(&call.mac), &call.semi_token)
                }
            };
            if semicolon.is_none() && at + 1 == block.stmts.len() {
                tail = Some(expr);
            } else {
                stmts.push(Stmt::Expr(expr));
            }
        }
        self.scope = scope;
        self.body.variables.leave(entered);
        let span = self.at(block.brace_token.span.join());
        self.add(ExprKind::Block { label, stmts, tail }, span)
    }

    fn declaration(&mut self, declaration: &syn::Local) -> Stmt {
        let value = declaration.init.as_ref().map(|init| &*init.expr);
        let (message, help, span) = match self.attributes(&declaration.attrs, Place::Variable) {
            None | Some((Mark::Private, _)) => return self.private_let(declaration),
            Some((Mark::Local | Mark::Constant, span)) if matches!(value, Some(Expr::Reference(_))) => (
                "a reference is always private: only what it points to has an address space",
                "remove the mark; the space of the target is inferred",
                span,
            ),
            Some((Mark::Local, mark)) => return self.local_let(declaration, mark),
            Some((Mark::Global, span)) => (
                "a variable cannot be `#[global]`: global memory only enters through a kernel's parameters",
                "take a `&mut [T]` parameter; or write `#[local]` for one copy in each group, or no mark for one in each work-item",
                span,
            ),
            Some((Mark::Constant, span)) => (
                "a variable cannot be `#[constant]`",
                "write a `const` item for a table, or take a `#[constant]` parameter",
                span,
            ),
            Some((Mark::Each, span)) => ("`#[each]` is only for a kernel's parameters", "remove the mark", span),
        };
        self.report(Diagnostic::new(Topic::AddressSpace, span, message).help(help));
        // Its value may be `uninit()`, which would be a second error.
        let (pat, ty) = self.typed_pattern(&declaration.pat, Refutable::No);
        Stmt::Let { pat, ty, value: None, otherwise: None }
    }

    fn private_let(&mut self, declaration: &syn::Local) -> Stmt {
        let init = declaration.init.as_ref();
        let value = init.map(|init| self.expr(&init.expr));
        let otherwise = init.and_then(|init| init.diverge.as_ref()).map(|(_, otherwise)| self.expr(otherwise));
        let refutable = if otherwise.is_some() { Refutable::Yes } else { Refutable::No };
        let (pat, ty) = self.typed_pattern(&declaration.pat, refutable);
        Stmt::Let { pat, ty, value, otherwise }
    }

    fn local_let(&mut self, declaration: &syn::Local, mark: Span) -> Stmt {
        let init = declaration.init.as_ref();
        let uninit = init.and_then(|init| self.uninit_call(&init.expr));
        let value = init.filter(|_| uninit.is_none()).map(|init| self.expr(&init.expr));
        let (pat, ty) = self.typed_pattern(&declaration.pat, Refutable::No);
        let pattern = &self.body.pats[pat];
        let span = pattern.span;
        match pattern.kind {
            PatKind::Bind { binding, by_ref: None, inner: None, .. }
                if init.is_none_or(|init| init.diverge.is_none()) =>
            {
                let span = self.between(self.spans.first(mark), self.spans.last(span));
                Stmt::Local { binding, uninit: uninit.is_some(), ty: ty.or(uninit.flatten()), value, span }
            }
            _ => {
                let error = Diagnostic::new(Topic::AddressSpace, span, "`#[local] let` declares one plain variable");
                self.report(error.help("write one `#[local] let` for each"));
                Stmt::Let { pat, ty, value, otherwise: None }
            }
        }
    }

    /// If the expression is `uninit()`, the type in its turbofish, if it has one.
    fn uninit_call(&mut self, value: &Expr) -> Option<Option<Type>> {
        let call = match value {
            Expr::Group(inner) => return self.uninit_call(&inner.expr),
            Expr::Paren(inner) => return self.uninit_call(&inner.expr),
            Expr::Call(call) if call.args.is_empty() => call,
            _ => return None,
        };
        let Expr::Path(callee) = &*call.func else { return None };
        let route = super::path::route(&callee.path, callee.path.segments.len());
        let Ok((Meaning::Core(item, _), _)) = self.resolver().resolve(self.scope, &route, Namespace::Value) else {
            return None;
        };
        if Some(item) != self.library.item("kernel::uninit") {
            return None;
        }
        match self.path(None, &callee.path, Namespace::Value).filter(|path| self.is_uninit(path))?.args.pop() {
            Some(GenericArg::Type(ty)) => Some(Some(ty)),
            _ => Some(None),
        }
    }

    pub(super) fn is_uninit(&self, path: &Path) -> bool {
        matches!(path.base, Base::Core(item) if self.library.path(item) == Some("kernel::uninit"))
    }

    /// `(a, _) = x` is `{ let (part, _) = x; a = part; }`.
    pub(super) fn assignment(&mut self, assign: &syn::ExprAssign) -> ExprId {
        if !destructures(&assign.left) {
            let (place, value) = (self.expr(&assign.left), self.expr(&assign.right));
            return self.add_between(ExprKind::Assign(place, value), self.first(place), self.last(value));
        }
        let value = self.expr(&assign.right);
        let span = self.between(assign.eq_token.span, self.last(value));
        let mut stmts = Vec::new();
        let pattern = self.assignee(&assign.left, &mut stmts, span);
        stmts.insert(0, let_statement(pattern, value));
        self.sequence(stmts, None, span)
    }

    fn assignee(&mut self, left: &Expr, stmts: &mut Vec<Stmt>, span: Span) -> PatId {
        if !destructures(left) {
            let place = self.expr(left);
            let span = self.body.exprs[place].span;
            let (pattern, part) = self.temporary("part", span);
            let part = self.variable(part, span);
            stmts.push(Stmt::Expr(self.add(ExprKind::Assign(place, part), span)));
            return pattern;
        }
        self.attributes(attributes_of(left), Place::Other);
        let kind = match left {
            Expr::Group(inner) => return self.assignee(&inner.expr, stmts, span),
            Expr::Paren(inner) => return self.assignee(&inner.expr, stmts, span),
            Expr::Tuple(tuple) => {
                let (fields, gap) = self.assignees(&tuple.elems, stmts, span);
                PatKind::Tuple { fields, gap }
            }
            Expr::Array(array) => {
                let (mut before, gap) = self.assignees(&array.elems, stmts, span);
                let after = before.split_off(gap.unwrap_or(before.len()));
                PatKind::Slice { before, rest: gap.map(|_| self.add_pattern(PatKind::Wild, span)), after }
            }
            Expr::Call(call) => {
                let (fields, gap) = self.assignees(&call.args, stmts, span);
                let path = match &*call.func {
                    Expr::Path(path) => self.path(path.qself.as_ref(), &path.path, Namespace::Value),
                    _ => None,
                };
                path.map_or(PatKind::Wild, |path| PatKind::TupleStruct { path, fields, gap })
            }
            Expr::Struct(literal) => {
                let mut fields = Vec::new();
                for field in &literal.fields {
                    self.attributes(&field.attrs, Place::Other);
                    fields.push((member_name(&field.member), self.assignee(&field.expr, stmts, span)));
                }
                let path = self.path(literal.qself.as_ref(), &literal.path, Namespace::Type);
                path.map_or(PatKind::Wild, |path| PatKind::Struct { path, fields })
            }
            _ => PatKind::Wild,
        };
        self.add_pattern(kind, span)
    }

    /// The patterns, and where `..` stands among them.
    fn assignees<'e>(
        &mut self,
        parts: impl IntoIterator<Item = &'e Expr>,
        stmts: &mut Vec<Stmt>,
        span: Span,
    ) -> (Vec<PatId>, Option<usize>) {
        let (mut patterns, mut gap) = (Vec::new(), None);
        for part in parts {
            match part {
                Expr::Range(syn::ExprRange { start: None, end: None, .. }) => gap = Some(patterns.len()),
                part => patterns.push(self.assignee(part, stmts, span)),
            }
        }
        (patterns, gap)
    }
}

fn destructures(left: &Expr) -> bool {
    match left {
        Expr::Group(inner) => destructures(&inner.expr),
        Expr::Paren(inner) => destructures(&inner.expr),
        Expr::Call(call) => matches!(*call.func, Expr::Path(_)),
        _ => matches!(left, Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) | Expr::Infer(_)),
    }
}
