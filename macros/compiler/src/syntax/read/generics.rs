//! Generic parameters and bounds.

use syn::punctuated::Punctuated;
use syn::{GenericArgument, PathArguments, Token, TypeParamBound, WherePredicate};

use super::Reader;
use super::attribute::Place;
use super::refusal::Refused;
use crate::ast::{Base, Bound, GenericArg, GenericParam, Type, TypeKind};
use crate::diagnostic::Topic;
use crate::span::Span;
use crate::syntax::name_of;
use crate::syntax::names::Namespace;

pub type Bounds = Punctuated<TypeParamBound, Token![+]>;

impl Reader<'_> {
    /// Reads the parameters and bounds of the item being read.
    pub(super) fn generics(&mut self, generics: &syn::Generics) {
        let mut number = self.owner.parameters.len();
        // A bound may name a later parameter.
        self.owner.parameters.extend(generics.params.iter().filter_map(|parameter| match parameter {
            syn::GenericParam::Type(parameter) => Some(name_of(&parameter.ident)),
            syn::GenericParam::Const(parameter) => Some(name_of(&parameter.ident)),
            syn::GenericParam::Lifetime(_) => None,
        }));
        for parameter in &generics.params {
            let (attributes, const_type, default) = match parameter {
                syn::GenericParam::Lifetime(_) => continue,
                syn::GenericParam::Type(parameter) => {
                    let span = self.at(parameter.ident.span());
                    self.bound(&parameter_type(number, span), &parameter.bounds);
                    (&parameter.attrs, None, parameter.default.as_ref().map(|(_, ty)| GenericArg::Type(self.ty(ty))))
                }
                syn::GenericParam::Const(parameter) => {
                    let default = parameter.default.as_ref().map(|(_, value)| GenericArg::Const(self.const_arg(value)));
                    (&parameter.attrs, Some(self.ty(&parameter.ty)), default)
                }
            };
            self.attributes(attributes, Place::Other);
            let name = self.owner.parameters[number].clone();
            self.owner.generics.params.push(GenericParam { name, const_type, default });
            number += 1;
        }
        for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
            if let WherePredicate::Type(predicate) = predicate {
                let ty = self.ty(&predicate.bounded_ty);
                self.bound(&ty, &predicate.bounds);
            }
        }
    }

    /// Makes `Self` the first parameter of the trait being read, bounded by its supertraits.
    pub(super) fn self_parameter(&mut self, item: &syn::ItemTrait) {
        self.owner.generics.params.insert(0, GenericParam { name: "Self".into(), const_type: None, default: None });
        let span = self.at(item.ident.span());
        self.bound(&parameter_type(0, span), &item.supertraits);
    }

    /// The parameter that an `impl Trait` argument stands for.
    pub(super) fn anonymous_parameter(&mut self, bounds: &Bounds, span: Span) -> Type {
        let ty = parameter_type(self.owner.parameters.len(), span);
        self.owner.parameters.push("impl".into());
        self.owner.generics.params.push(GenericParam { name: "impl".into(), const_type: None, default: None });
        self.bound(&ty, bounds);
        ty
    }

    fn bound(&mut self, ty: &Type, bounds: &Bounds) {
        for bound in self.bounds(bounds) {
            self.owner.generics.bounds.push((ty.clone(), bound));
        }
    }

    pub(super) fn bounds(&mut self, bounds: &Bounds) -> Vec<Bound> {
        let mut read = Vec::new();
        for bound in bounds {
            match bound {
                TypeParamBound::Trait(bound) if bound.maybe.is_none() => read.extend(self.trait_bound(&bound.path)),
                TypeParamBound::Trait(_) | TypeParamBound::Lifetime(_) | TypeParamBound::PreciseCapture(_) => {}
                _ => self.refuse(bound, Refused::Unstable),
            }
        }
        read
    }

    fn trait_bound(&mut self, written: &syn::Path) -> Option<Bound> {
        let last = written.segments.last()?;
        let mut path = self.path(None, written, Namespace::Type)?;
        let mut associated = Vec::new();
        match &last.arguments {
            PathArguments::None => {}
            PathArguments::Parenthesized(signature) => {
                let inputs = signature.inputs.iter().map(|input| self.ty(&input.ty)).collect();
                path.args.push(GenericArg::Type(Type { kind: TypeKind::Tuple(inputs), span: path.span }));
                associated.push(("Output".into(), self.result_type(&signature.output, path.span)));
            }
            PathArguments::AngleBracketed(arguments) => {
                for argument in &arguments.args {
                    match argument {
                        GenericArgument::AssocType(binding) => {
                            associated.push((name_of(&binding.ident), self.ty(&binding.ty)))
                        }
                        GenericArgument::Constraint(constraint) => {
                            let message = "device code cannot bound an associated type in this place";
                            let help = format!("write a `where` clause: `T::{}: …`", constraint.ident);
                            self.error(Topic::Unsupported, constraint, message, &help);
                        }
                        _ => {}
                    }
                }
            }
        }
        Some(Bound { path, associated })
    }
}

fn parameter_type(number: usize, span: Span) -> Type {
    super::build::named_type(Base::Generic(number as u32), span)
}
