//! Patterns.

use syn::spanned::Spanned;
use syn::{Expr, Pat};

use super::Reader;
use super::attribute::Place;
use super::expr::member_name;
use super::refusal::Refused;
use crate::ast::{BindingId, ExprId, ExprKind, PatId, PatKind, Shape, Type};
use crate::span::Span;
use crate::syntax::names::{Kind, Meaning, Namespace, Route, TakenFor, Word, is_capitalised};

/// Whether the pattern may fail to match. Only there is an unknown capitalised name taken for a constant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refutable {
    Yes,
    No,
}

/// The pattern that is being read.
struct Whole {
    refutable: Refutable,
    /// Its variables so far.
    bindings: Vec<BindingId>,
    /// Whether an earlier alternative of an or-pattern has declared the variables of this one.
    repeats: bool,
    is_shorthand: bool,
}

impl Reader<'_> {
    /// Reads a pattern and brings its variables into scope.
    pub(super) fn pattern(&mut self, pattern: &Pat, refutable: Refutable) -> PatId {
        self.part(pattern, &mut Whole { refutable, bindings: Vec::new(), repeats: false, is_shorthand: false })
    }

    pub(super) fn typed_pattern(&mut self, pattern: &Pat, refutable: Refutable) -> (PatId, Option<Type>) {
        let Pat::Type(typed) = pattern else { return (self.pattern(pattern, refutable), None) };
        self.attributes(&typed.attrs, Place::Other);
        let ty = self.ty(&typed.ty);
        (self.pattern(&typed.pat, refutable), Some(ty))
    }

    fn part(&mut self, pattern: &Pat, whole: &mut Whole) -> PatId {
        let (kind, span) = match pattern {
            Pat::Paren(inner) => return self.part(&inner.pat, whole),
            Pat::Ident(name) => return self.name_pattern(name, whole),
            Pat::Wild(wild) => (PatKind::Wild, self.at(wild.underscore_token.span)),
            Pat::Lit(literal) => {
                let value = self.literal(&literal.lit);
                return self.value_pattern(value);
            }
            Pat::Path(path) => {
                let value = self.path_expr(path);
                return self.value_pattern(value);
            }
            Pat::Range(range) => {
                let mut end = |end: &Option<Box<Expr>>| end.as_ref().map(|end| self.expr(end));
                let (start, end) = (end(&range.start), end(&range.end));
                let inclusive = matches!(range.limits, syn::RangeLimits::Closed(_));
                (PatKind::Range { start, end, inclusive }, self.at(range.limits.span()))
            }
            Pat::Reference(reference) => {
                (PatKind::Ref(self.part(&reference.pat, whole)), self.at(reference.and_token.span))
            }
            Pat::Or(or) => {
                let repeats = whole.repeats;
                let mut cases = Vec::new();
                for case in &or.cases {
                    cases.push(self.part(case, whole));
                    whole.repeats = true;
                }
                whole.repeats = repeats;
                let span = cases.first().map_or(Span::CORE, |&case| self.body.pats[case].span);
                (PatKind::Or(cases), span)
            }
            Pat::Tuple(tuple) => {
                let (fields, gap) = self.fields_with_gap(&tuple.elems, whole);
                (PatKind::Tuple { fields, gap }, self.at(tuple.paren_token.span.join()))
            }
            Pat::TupleStruct(tuple) => {
                let path = self.path(tuple.qself.as_ref(), &tuple.path, Namespace::Value);
                let (fields, gap) = self.fields_with_gap(&tuple.elems, whole);
                let span = path.as_ref().map_or(Span::CORE, |path| path.span);
                (path.map_or(PatKind::Wild, |path| PatKind::TupleStruct { path, fields, gap }), span)
            }
            Pat::Struct(record) => self.struct_pattern(record, whole),
            Pat::Slice(slice) => (self.slice_pattern(slice, whole), self.at(slice.bracket_token.span.join())),
            Pat::Macro(call) => {
                self.refuse_macro(&call.mac);
                (PatKind::Wild, Span::CORE)
            }
            _ => {
                self.refuse(pattern, Refused::Unstable);
                (PatKind::Wild, Span::CORE)
            }
        };
        self.add_pattern(kind, span)
    }

    fn value_pattern(&mut self, value: ExprId) -> PatId {
        self.add_pattern(PatKind::Value(value), self.body.exprs[value].span)
    }

    fn name_pattern(&mut self, name: &syn::PatIdent, whole: &mut Whole) -> PatId {
        self.attributes(&name.attrs, Place::Other);
        let word = Word::new(&name.ident);
        let span = self.at(name.ident.span());
        let is_plain = name.by_ref.is_none() && name.mutability.is_none() && name.subpat.is_none();
        if is_plain
            && !whole.is_shorthand
            && let Some(meaning) = self.constant_named(&word, whole.refutable)
        {
            let value = match self.path_to(meaning, &word, Namespace::Value, span) {
                Some(path) => self.add(ExprKind::Path(path), span),
                None => self.placeholder(),
            };
            return self.value_pattern(value);
        }
        if is_plain && whole.refutable == Refutable::Yes && !self.is_generated {
            self.assume(&word, TakenFor::Variable);
        }
        let inner = match name.subpat.as_ref().map(|(_, inner)| &**inner) {
            None | Some(Pat::Rest(_)) => None,
            Some(inner) => Some(self.part(inner, whole)),
        };
        let mut earlier = whole.bindings.iter().copied().filter(|_| whole.repeats);
        let binding = earlier.find(|&binding| self.body.bindings[binding].name == word.name).unwrap_or_else(|| {
            let binding = self.declare_variable(word, span);
            whole.bindings.push(binding);
            binding
        });
        let mutable = name.mutability.is_some();
        let by_ref = name.by_ref.map(|_| mutable);
        self.add_pattern(PatKind::Bind { binding, by_ref, mutable: mutable && by_ref.is_none(), inner }, span)
    }

    /// The constant, unit struct or unit variant that a lone name stands for. `None` if it declares a variable.
    fn constant_named(&mut self, word: &Word, refutable: Refutable) -> Option<Meaning> {
        let is_guess =
            !is_capitalised(&word.name) || refutable == Refutable::No || self.body.variables.find(word).is_some();
        let meaning = if is_guess {
            self.resolver().declared(self.scope, None, word, Namespace::Value).ok()??
        } else {
            self.resolve(&Route::of(word.clone()), Namespace::Value, true).ok()?.0
        };
        let is_constant = match &meaning {
            Meaning::Item(_, kind) | Meaning::Core(_, kind) => {
                matches!(kind, Kind::Constant | Kind::Struct(Shape::Unit))
            }
            Meaning::Member(..) | Meaning::FloatConst(_) => true,
            Meaning::Outside(_) | Meaning::Host => is_capitalised(&word.name),
            _ => false,
        };
        is_constant.then_some(meaning)
    }

    fn fields_with_gap<'p>(
        &mut self,
        parts: impl IntoIterator<Item = &'p Pat>,
        whole: &mut Whole,
    ) -> (Vec<PatId>, Option<usize>) {
        let (mut fields, mut gap) = (Vec::new(), None);
        for part in parts {
            match part {
                Pat::Rest(_) if gap.is_none() => gap = Some(fields.len()),
                part => fields.push(self.part(part, whole)),
            }
        }
        (fields, gap)
    }

    fn struct_pattern(&mut self, record: &syn::PatStruct, whole: &mut Whole) -> (PatKind, Span) {
        let path = self.path_or_variant(record.qself.as_ref(), &record.path, Namespace::Type, true);
        let mut fields = Vec::new();
        for field in &record.fields {
            self.attributes(&field.attrs, Place::Other);
            // A field's name alone is a variable, however it is spelled.
            whole.is_shorthand = field.colon_token.is_none();
            fields.push((member_name(&field.member), self.part(&field.pat, whole)));
            whole.is_shorthand = false;
        }
        let span = path.as_ref().map_or(Span::CORE, |path| path.span);
        (path.map_or(PatKind::Wild, |path| PatKind::Struct { path, fields }), span)
    }

    fn slice_pattern(&mut self, slice: &syn::PatSlice, whole: &mut Whole) -> PatKind {
        let (mut before, mut rest, mut after) = (Vec::new(), None, Vec::new());
        for part in &slice.elems {
            match part {
                Pat::Rest(dots) if rest.is_none() => {
                    let span = self.at(dots.dot2_token.spans[0]);
                    rest = Some(self.add_pattern(PatKind::Wild, span));
                }
                Pat::Ident(name) if matches!(&name.subpat, Some((_, inner)) if matches!(**inner, Pat::Rest(_))) => {
                    rest = Some(self.part(part, whole));
                }
                _ if rest.is_none() => before.push(self.part(part, whole)),
                _ => after.push(self.part(part, whole)),
            }
        }
        PatKind::Slice { before, rest, after }
    }
}
