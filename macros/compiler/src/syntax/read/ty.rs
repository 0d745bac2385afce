//! Types, and the constants in them.

use syn::spanned::Spanned;
use syn::{Expr, GenericArgument};

use super::Reader;
use super::refusal::Refused;
use crate::ast::{Const, ConstArg, ConstValue, GenericArg, ItemKind, Type, TypeKind};
use crate::span::Span;
use crate::syntax::names::Namespace;

/// What `impl Trait` means in the type being read.
#[derive(Clone, Copy, Default)]
pub enum ImplTrait {
    #[default]
    Nothing,
    Parameter,
    Result,
}

impl Reader<'_> {
    pub(super) fn ty(&mut self, ty: &syn::Type) -> Type {
        let (kind, span) = match ty {
            syn::Type::Group(inner) => return self.ty(&inner.elem),
            syn::Type::Paren(inner) => return self.ty(&inner.elem),
            syn::Type::Path(ty) => return self.path_type(ty, Namespace::Type),
            syn::Type::Reference(reference) => {
                let to = Box::new(self.ty(&reference.elem));
                let span = self.between(reference.and_token.span, self.spans.last(to.span));
                (TypeKind::Ref { to, mutable: reference.mutability.is_some() }, span)
            }
            syn::Type::Slice(slice) => {
                (TypeKind::Slice(Box::new(self.ty(&slice.elem))), self.at(slice.bracket_token.span.join()))
            }
            syn::Type::Array(array) => {
                let kind = TypeKind::Array(Box::new(self.ty(&array.elem)), self.const_arg(&array.len));
                (kind, self.at(array.bracket_token.span.join()))
            }
            syn::Type::Tuple(tuple) => {
                let fields = tuple.elems.iter().map(|field| self.ty(field)).collect();
                (TypeKind::Tuple(fields), self.at(tuple.paren_token.span.join()))
            }
            syn::Type::ImplTrait(opaque) => {
                let span = self.at(opaque.impl_token.span);
                match self.owner.impl_trait {
                    ImplTrait::Parameter => return self.anonymous_parameter(&opaque.bounds, span),
                    ImplTrait::Result => (TypeKind::Impl(self.bounds(&opaque.bounds)), span),
                    ImplTrait::Nothing => return self.refused_type(ty, Refused::Unstable),
                }
            }
            syn::Type::Never(never) => (TypeKind::Never, self.at(never.bang_token.span)),
            syn::Type::Infer(infer) => (TypeKind::Infer, self.at(infer.underscore_token.span)),
            syn::Type::FnPtr(_) => return self.refused_type(ty, Refused::FunctionPointer),
            syn::Type::Ptr(_) => return self.refused_type(ty, Refused::RawPointer),
            syn::Type::TraitObject(_) => return self.refused_type(ty, Refused::Dyn),
            syn::Type::Macro(call) => {
                self.refuse_macro(&call.mac);
                (TypeKind::Infer, Span::CORE)
            }
            _ => return self.refused_type(ty, Refused::Unstable),
        };
        Type { kind, span }
    }

    fn path_type(&mut self, ty: &syn::TypePath, namespace: Namespace) -> Type {
        match self.path(ty.qself.as_ref(), &ty.path, namespace) {
            Some(path) => Type { span: path.span, kind: TypeKind::Path(Box::new(path)) },
            None => Type { kind: TypeKind::Infer, span: Span::CORE },
        }
    }

    fn refused_type(&mut self, ty: &syn::Type, what: Refused) -> Type {
        self.refuse(ty, what);
        Type { kind: TypeKind::Infer, span: Span::CORE }
    }

    pub(super) fn result_type(&mut self, result: &syn::ReturnType, otherwise: Span) -> Type {
        match result {
            syn::ReturnType::Default => Type { kind: TypeKind::Tuple(Vec::new()), span: otherwise },
            syn::ReturnType::Type(_, ty) => self.ty(ty),
        }
    }

    /// `None` for a lifetime, and for what a bound says of an associated type.
    pub(super) fn generic_arg(&mut self, argument: &GenericArgument) -> Option<GenericArg> {
        match argument {
            GenericArgument::Type(syn::Type::Path(ty)) if self.is_only_a_value(ty) => {
                Some(GenericArg::Type(self.path_type(ty, Namespace::Value)))
            }
            GenericArgument::Type(ty) => Some(GenericArg::Type(self.ty(ty))),
            GenericArgument::Const(value) => Some(GenericArg::Const(self.const_arg(value))),
            GenericArgument::Lifetime(_) | GenericArgument::AssocType(_) | GenericArgument::Constraint(_) => None,
            _ => {
                self.refuse(argument, Refused::Unstable);
                None
            }
        }
    }

    pub(super) fn const_arg(&mut self, value: &Expr) -> ConstArg {
        match value {
            Expr::Group(inner) => return self.const_arg(&inner.expr),
            Expr::Paren(inner) => return self.const_arg(&inner.expr),
            Expr::Infer(_) => return ConstArg::Infer,
            Expr::Block(block) => {
                if let ([syn::Stmt::Expr(inner, None)], None) = (&block.block.stmts[..], &block.label) {
                    return self.const_arg(inner);
                }
            }
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(literal), .. }) => {
                if let Ok(value) = literal.base10_parse() {
                    return ConstArg::Literal(value);
                }
            }
            Expr::Path(path) => {
                let body = std::mem::take(&mut self.body);
                let path = self.path(path.qself.as_ref(), &path.path, Namespace::Value);
                self.body = body;
                return path.map_or(ConstArg::Infer, |path| ConstArg::Path(Box::new(path)));
            }
            _ => {}
        }
        let id = self.reserve("_", value.span());
        let mut is_generic = false;
        self.within(id, &syn::Generics::default(), |this| {
            let value = ConstValue::Code(this.constant_code(value));
            is_generic = this.owner.uses_parameters;
            ItemKind::Const(Const { ty: None, value })
        });
        // The signature of the item around it may hold this constant, and so must not be needed to compute it.
        if !is_generic {
            self.parsed.unit.items[id].parent = None;
        }
        ConstArg::Anonymous(id)
    }
}
