//! Paths: variables and generic parameters first, then whatever `names` finds.

use quote::ToTokens;
use syn::PathArguments;

use super::Reader;
use crate::ast::{Base, GenericArg, Import, ImportId, Path, Segment};
use crate::diagnostic::{Diagnostic, Topic};
use crate::span::Span;
use crate::syntax::names::{Meaning, Namespace, Route, ScopeId, Word, is_camel_case};
use crate::syntax::{VariableEvent, name_of};

/// The first `len` segments of a path.
pub fn route(path: &syn::Path, len: usize) -> Route {
    let words = path.segments.iter().take(len).map(|segment| Word::new(&segment.ident)).collect();
    Route { absolute: path.leading_colon.is_some(), words, globs: Vec::new() }
}

impl Reader<'_> {
    /// `None` after an error.
    pub(super) fn path(&mut self, qself: Option<&syn::QSelf>, path: &syn::Path, namespace: Namespace) -> Option<Path> {
        self.path_or_variant(qself, path, namespace, namespace == Namespace::Value)
    }

    pub(super) fn path_or_variant(
        &mut self,
        qself: Option<&syn::QSelf>,
        path: &syn::Path,
        namespace: Namespace,
        may_be_variant: bool,
    ) -> Option<Path> {
        let (first, last) = (path.segments.first()?, path.segments.last()?);
        let start = qself.map_or_else(|| first.ident.span(), |qself| qself.lt_token.span);
        let span = self.between(start, last.ident.span());
        let Some(qself) = qself else {
            return self.plain_path(path, path.segments.len(), namespace, may_be_variant, span);
        };
        let ty = self.ty(&qself.ty);
        let of_trait = match qself.position {
            0 => None,
            len => Some(Box::new(self.plain_path(path, len, Namespace::Type, false, span)?)),
        };
        let rest = path.segments.iter().skip(qself.position).map(|segment| self.segment(segment)).collect();
        Some(Path { base: Base::Qualified(ty, of_trait), args: Vec::new(), rest, span })
    }

    fn plain_path(
        &mut self,
        written: &syn::Path,
        len: usize,
        namespace: Namespace,
        may_be_variant: bool,
        span: Span,
    ) -> Option<Path> {
        let mut route = route(written, len);
        let (mut path, taken) = match self.local_base(&route, namespace) {
            Some(base) => {
                self.owner.uses_parameters |= matches!(base, Base::Generic(_));
                if let Base::Binding(binding) = base {
                    self.body.variables.events.push(VariableEvent::Use(route.words[0].ident.clone(), binding));
                }
                (super::build::path(base, span), 1)
            }
            None => {
                let resolved = self.resolve(&route, namespace, may_be_variant);
                let (meaning, taken) = resolved.map_err(|unresolved| self.unresolved(unresolved, span)).ok()?;
                let namespace = if taken < len { Namespace::Type } else { namespace };
                let path = self.path_to(meaning, &route.words[taken - 1], namespace, span)?;
                if matches!(path.base, Base::Item(_) | Base::Import(_))
                    && path.rest.is_empty()
                    && route.words[taken - 1].may_be_type()
                {
                    route.words.truncate(taken);
                    self.record_spelling(self.scope, route, path.base.clone());
                }
                (path, taken)
            }
        };
        path.args = self.arguments(&written.segments[taken - 1].arguments);
        for segment in written.segments.iter().take(len).skip(taken) {
            path.rest.push(self.segment(segment));
        }
        Some(path)
    }

    /// A variable, `Self` or a generic parameter.
    fn local_base(&self, route: &Route, namespace: Namespace) -> Option<Base> {
        let word = route.words.first().filter(|_| !route.absolute)?;
        if &*word.name == "Self" {
            return self.owner.self_type.clone();
        }
        let namespace = if route.words.len() == 1 { namespace } else { Namespace::Type };
        if namespace == Namespace::Value
            && let Some((binding, scope)) = self.body.variables.find(word)
            && !self.is_hidden(word, scope, namespace)
        {
            return Some(Base::Binding(binding));
        }
        let number = self.owner.parameters.iter().rposition(|parameter| *parameter == word.name)?;
        (!self.is_hidden(word, self.owner.scope?, namespace)).then_some(Base::Generic(number as u32))
    }

    /// Whether an item of an inner block hides what was declared in `scope`.
    fn is_hidden(&self, word: &Word, scope: ScopeId, namespace: Namespace) -> bool {
        // A `use` of something outside may well be of a module, which hides no variable.
        scope != self.scope
            && matches!(
                self.resolver().declared(self.scope, Some(scope), word, namespace),
                Ok(Some(meaning)) if !matches!(&meaning, Meaning::Outside(route) if !route.ends_in_type())
            )
    }

    pub(super) fn path_to(&mut self, meaning: Meaning, word: &Word, namespace: Namespace, span: Span) -> Option<Path> {
        let base = match meaning {
            Meaning::Item(item, _) if self.in_core.is_none() => Base::Item(item),
            Meaning::Item(item, _) | Meaning::Core(item, _) => Base::Core(item),
            Meaning::Primitive(primitive) => Base::Primitive(primitive),
            Meaning::FloatConst(both) => Base::FloatConst(both),
            Meaning::Outside(route) if !is_only_keywords(&route) => Base::Import(self.import(&route, namespace, span)),
            Meaning::Member(of, name) => {
                let mut path = self.path_to(*of, word, Namespace::Type, span)?;
                path.rest.push(Segment { name, args: Vec::new(), span });
                return Some(path);
            }
            Meaning::Host => {
                let message = format!("`{}` is not device code", word.name);
                let help =
                    "device code cannot use a `#[host]` item or a kernel: move what both need into an item of its own";
                self.report(Diagnostic::new(Topic::Unmarked, span, message).help(help));
                return None;
            }
            Meaning::Module(_) | Meaning::CoreModule(_) | Meaning::Outside(_) => {
                self.report(Diagnostic::new(Topic::Mistake, span, format!("`{}` is a module here", word.name)));
                return None;
            }
        };
        Some(super::build::path(base, span))
    }

    pub(super) fn import(&mut self, route: &Route, namespace: Namespace, span: Span) -> ImportId {
        self.bring_globs(route);
        *self.imported.entry((route.absolute, route.names(), namespace)).or_insert_with(|| {
            let import = self.parsed.unit.imports.alloc(Import {
                path: route.names(),
                is_type: namespace == Namespace::Type,
                span,
            });
            self.parsed.imports.insert(import, route.to_token_stream());
            import
        })
    }

    fn bring_globs(&mut self, route: &Route) {
        for glob in &route.globs {
            let tokens = glob.to_token_stream();
            if !self.parsed.globs.iter().any(|known| known.to_string() == tokens.to_string()) {
                self.bring_globs(glob);
                self.parsed.globs.push(tokens);
            }
        }
    }

    fn segment(&mut self, segment: &syn::PathSegment) -> Segment {
        let args = self.arguments(&segment.arguments);
        Segment { name: name_of(&segment.ident), args, span: self.at(segment.ident.span()) }
    }

    /// Those in parentheses are left to the bound that has them.
    fn arguments(&mut self, arguments: &PathArguments) -> Vec<GenericArg> {
        match arguments {
            PathArguments::AngleBracketed(arguments) => self.angle_arguments(arguments),
            PathArguments::None | PathArguments::Parenthesized(_) => Vec::new(),
        }
    }

    pub(super) fn angle_arguments(&mut self, arguments: &syn::AngleBracketedGenericArguments) -> Vec<GenericArg> {
        arguments.args.iter().filter_map(|argument| self.generic_arg(argument)).collect()
    }

    /// Whether a generic argument that looks like a type is, or may turn out to be, the name of a constant.
    pub(super) fn is_only_a_value(&self, ty: &syn::TypePath) -> bool {
        let Some(ident) = ty.path.get_ident().filter(|_| ty.qself.is_none()) else { return false };
        let route = Route::of(Word::new(ident));
        let is_known = |namespace| {
            let meaning = self.resolver().resolve(self.scope, &route, namespace);
            matches!(meaning, Ok((Meaning::Item(..) | Meaning::Core(..) | Meaning::Primitive(_), _)))
        };
        let may_be_constant = || is_known(Namespace::Value) || !is_camel_case(&route.words[0].name);
        self.local_base(&route, Namespace::Type).is_none() && !is_known(Namespace::Type) && may_be_constant()
    }
}

fn is_only_keywords(route: &Route) -> bool {
    route.words.last().is_none_or(|last| matches!(&*last.name, "self" | "Self" | "super" | "crate" | "$crate"))
}
