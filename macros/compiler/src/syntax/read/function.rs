//! Functions, and the bodies of constants.

use syn::punctuated::Punctuated;
use syn::{FnArg, ReceiverKind, Token};

use super::attribute::{self, Place};
use super::build::named_type;
use super::pattern::Refutable;
use super::refusal::Refused;
use super::ty::ImplTrait;
use super::{Owner, Reader};
use crate::Name;
use crate::ast::{Base, Body, Code, ExprId, Function, Param, PatId, PatKind, Type, TypeKind};
use crate::diagnostic::{Diagnostic, Topic};
use crate::syntax::core;
use crate::syntax::names::Word;

/// A function of `core` whose body has yet to be read, and what is in scope there.
pub struct Deferred {
    pub text: &'static str,
    pub module: Name,
    parameters: Vec<Name>,
    self_type: Option<Base>,
}

fn ready(body: Body) -> Code {
    Code::new(Box::new(move || body))
}

impl Reader<'_> {
    pub(super) fn function(
        &mut self,
        attributes: &[syn::Attribute],
        signature: &syn::Signature,
        block: Option<&syn::Block>,
        is_kernel: bool,
    ) -> Function {
        if let Some(token) = &signature.asyncness {
            self.refuse(token, Refused::Async);
        }
        if let Some(abi) = &signature.abi {
            self.refuse(abi, Refused::Extern);
        }
        self.owner.impl_trait = ImplTrait::Parameter;
        let params = signature.inputs.iter().map(|input| self.parameter(input, is_kernel)).collect();
        self.owner.impl_trait = ImplTrait::Result;
        let name = self.at(signature.ident.span());
        let result = self.result_type(&signature.output, name);
        self.owner.impl_trait = ImplTrait::Nothing;
        Function {
            params,
            has_self: matches!(signature.inputs.first(), Some(FnArg::Receiver(_))),
            result,
            body: block.and_then(|block| self.code(&signature.inputs, block)),
            inline: attribute::inline(attributes),
            kernel: None,
        }
    }

    fn parameter(&mut self, input: &FnArg, is_kernel: bool) -> Param {
        let (attributes, ty, span) = match input {
            FnArg::Typed(input) => {
                let ty = self.ty(&input.ty);
                let span = match &*input.pat {
                    syn::Pat::Ident(name) => self.between(name.ident.span(), self.spans.last(ty.span)),
                    _ => ty.span,
                };
                (&input.attrs, ty, span)
            }
            FnArg::Receiver(receiver) => {
                let ty = self.receiver_type(receiver);
                let span = ty.span;
                (&receiver.attrs, ty, span)
            }
        };
        let mark = self.attributes(attributes, Place::Variable);
        if let Some((_, span)) = mark.filter(|_| !is_kernel) {
            let help = "take a plain reference: a helper is compiled for each address space that it is called with";
            self.report(Diagnostic::new(Topic::AddressSpace, span, "only a kernel's parameters have marks").help(help));
        }
        Param { ty, mark, span }
    }

    fn receiver_type(&mut self, receiver: &syn::Receiver) -> Type {
        let span = self.at(receiver.self_token.span);
        let Some(base) = self.owner.self_type.clone() else {
            self.mistake(receiver, "only a method takes `self`");
            return Type { kind: TypeKind::Infer, span };
        };
        match &receiver.kind {
            ReceiverKind::Typed(_, ty) => self.ty(ty),
            ReceiverKind::Reference(_, _, mutability) => Type {
                kind: TypeKind::Ref { to: Box::new(named_type(base, span)), mutable: mutability.is_some() },
                span,
            },
            _ => named_type(base, span),
        }
    }

    fn code(&mut self, inputs: &Punctuated<FnArg, Token![,]>, block: &syn::Block) -> Option<Code> {
        let (Some(module), Some(number)) = (self.in_core.clone(), core::outline::number(block)) else {
            return Some(ready(self.function_body(inputs, block)));
        };
        let text = self.outlined[number]?;
        let deferred = Deferred {
            text,
            module,
            parameters: self.owner.parameters.clone(),
            self_type: self.owner.self_type.clone(),
        };
        Some(Code::new(Box::new(move || core::read_body(deferred))))
    }

    pub(in crate::syntax) fn deferred_body(&mut self, deferred: Deferred, function: &syn::ItemFn) -> Body {
        let Deferred { module, parameters, self_type, .. } = deferred;
        self.in_core = Some(module);
        self.owner = Owner { parameters, self_type, scope: Some(self.scope), ..Owner::default() };
        self.function_body(&function.sig.inputs, &function.block)
    }

    fn function_body(&mut self, inputs: &Punctuated<FnArg, Token![,]>, block: &syn::Block) -> Body {
        self.new_body(|this| {
            let params = inputs.iter().map(|input| this.parameter_pattern(input)).collect();
            (params, this.block(block, None))
        })
    }

    fn parameter_pattern(&mut self, input: &FnArg) -> PatId {
        match input {
            FnArg::Typed(input) => self.pattern(&input.pat, Refutable::No),
            FnArg::Receiver(receiver) => {
                let span = self.at(receiver.self_token.span);
                let binding = self.declare_variable(Word::new(&receiver.self_token.into()), span);
                let mutable = receiver.mutability.is_some();
                self.add_pattern(PatKind::Bind { binding, by_ref: None, mutable, inner: None }, span)
            }
        }
    }

    pub(super) fn constant_code(&mut self, value: &syn::Expr) -> Code {
        ready(self.new_body(|this| (Vec::new(), this.expr(value))))
    }

    fn new_body(&mut self, read: impl FnOnce(&mut Self) -> (Vec<PatId>, ExprId)) -> Body {
        let outer = std::mem::take(&mut self.body);
        let (params, value) = read(self);
        let built = std::mem::replace(&mut self.body, outer);
        if let Some(item) = self.owner.item {
            self.record(|sites| _ = sites.variables.insert(item, built.variables.events));
        }
        Body { exprs: built.exprs, pats: built.pats, bindings: built.bindings, params, value }
    }
}
