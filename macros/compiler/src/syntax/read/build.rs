//! The body under construction, and the pieces that sugar is rewritten into.

use la_arena::Arena;

use super::Reader;
use super::control::Jumps;
use super::variables::Variables;
use crate::ast::{
    Base, Binding, BindingId, Expr, ExprId, ExprKind, Pat, PatId, PatKind, Path, Segment, Stmt, Type, TypeKind,
};
use crate::diagnostic::{Diagnostic, Topic};
use crate::span::Span;
use crate::syntax::names::Word;

#[derive(Default)]
pub struct Builder {
    pub exprs: Arena<Expr>,
    pub pats: Arena<Pat>,
    pub bindings: Arena<Binding>,
    pub variables: Variables,
    pub jumps: Jumps,
}

pub fn path(base: Base, span: Span) -> Path {
    Path { base, args: Vec::new(), rest: Vec::new(), span }
}

pub fn named_type(base: Base, span: Span) -> Type {
    Type { kind: TypeKind::Path(Box::new(path(base, span))), span }
}

pub fn let_statement(pat: PatId, value: ExprId) -> Stmt {
    Stmt::Let { pat, ty: None, value: Some(value), otherwise: None }
}

impl Reader<'_> {
    pub(super) fn add(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.body.exprs.alloc(Expr { kind, span })
    }

    pub(super) fn add_between(&mut self, kind: ExprKind, first: proc_macro2::Span, last: proc_macro2::Span) -> ExprId {
        let span = self.between(first, last);
        self.add(kind, span)
    }

    pub(super) fn add_pattern(&mut self, kind: PatKind, span: Span) -> PatId {
        self.body.pats.alloc(Pat { kind, span })
    }

    pub(super) fn first(&self, expr: ExprId) -> proc_macro2::Span {
        self.spans.first(self.body.exprs[expr].span)
    }

    pub(super) fn last(&self, expr: ExprId) -> proc_macro2::Span {
        self.spans.last(self.body.exprs[expr].span)
    }

    pub(super) fn unit_value(&mut self, span: Span) -> ExprId {
        self.add(ExprKind::Tuple(Vec::new()), span)
    }

    /// Stands where an error was reported.
    pub(super) fn placeholder(&mut self) -> ExprId {
        self.unit_value(Span::CORE)
    }

    pub(super) fn sequence(&mut self, stmts: Vec<Stmt>, tail: Option<ExprId>, span: Span) -> ExprId {
        self.add(ExprKind::Block { label: None, stmts, tail }, span)
    }

    pub(super) fn declare_variable(&mut self, word: Word, span: Span) -> BindingId {
        let binding = self.body.bindings.alloc(Binding { name: word.name.clone(), span, is_written: true });
        self.body.variables.declare(word, binding, self.scope);
        binding
    }

    /// A variable that the user's code cannot name: the pattern that binds it, and itself.
    pub(super) fn temporary(&mut self, name: &str, span: Span) -> (PatId, BindingId) {
        let binding = self.body.bindings.alloc(Binding { name: name.into(), span, is_written: false });
        (self.add_pattern(PatKind::Bind { binding, by_ref: None, mutable: false, inner: None }, span), binding)
    }

    pub(super) fn variable(&mut self, binding: BindingId, span: Span) -> ExprId {
        self.add(ExprKind::Path(path(Base::Binding(binding), span)), span)
    }

    /// An item of `core`, or one of its members.
    pub(super) fn core_path(&mut self, item: &str, member: Option<&str>, span: Span) -> Path {
        let base = match self.library.item(item) {
            Some(item) => Base::Core(item),
            None => {
                self.report(Diagnostic::new(Topic::Unsupported, span, format!("device code cannot use `std::{item}`")));
                Base::Generic(0)
            }
        };
        let rest = member.map(|name| Segment { name: name.into(), args: Vec::new(), span });
        Path { rest: rest.into_iter().collect(), ..path(base, span) }
    }

    pub(super) fn core_call(&mut self, item: &str, member: &str, args: Vec<ExprId>, span: Span) -> ExprId {
        let callee = ExprKind::Path(self.core_path(item, Some(member), span));
        let callee = self.add(callee, span);
        self.add(ExprKind::Call(callee, args), span)
    }
}
