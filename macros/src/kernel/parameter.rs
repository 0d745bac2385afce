//! What the host passes for each of a kernel's parameters.
//!
//! This goes by the written type, so that editors and rustc know the launcher even when the kernel has errors.

use oxcl_compiler::diagnostic::{Diagnostic, Topic};
use oxcl_compiler::ir::{Access, Extent, KernelParam, ParamKind, Space};
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use syn::{FnArg, GenericArgument, Pat, PathArguments, Type};

use crate::tokens::Oxcl;

pub struct Parameter {
    pub name: Ident,
    pub passing: Passing,
}

pub enum Passing {
    Value(Type),
    /// A buffer of this type.
    Read(Type),
    Write(Type),
    Local,
}

impl Parameter {
    pub fn read(index: usize, input: &FnArg) -> Option<Self> {
        let FnArg::Typed(input) = input else { return None };
        let has = |mark: &str| input.attrs.iter().any(|attribute| attribute.path().is_ident(mark));
        let name = match &*input.pat {
            Pat::Ident(binding) => binding.ident.clone(),
            _ => format_ident!("argument_{index}"),
        };
        let passing = match bare(&input.ty) {
            Type::Reference(_) if has("local") => Passing::Local,
            Type::Reference(reference) => {
                let mut element = match bare(&reference.elem) {
                    Type::Slice(slice) => (*slice.elem).clone(),
                    Type::Array(array) if !has("each") => (*array.elem).clone(),
                    one => one.clone(),
                };
                let is_atomic = unwrap_atomic(&mut element);
                if is_atomic || reference.mutability.is_some() {
                    Passing::Write(element)
                } else {
                    Passing::Read(element)
                }
            }
            value => Passing::Value(value.clone()),
        };
        Some(Self { name, passing })
    }

    /// The launcher's parameter.
    pub fn declaration(&self, oxcl: &Oxcl) -> TokenStream {
        let name = &self.name;
        match &self.passing {
            Passing::Value(ty) => quote!(#name: #ty),
            Passing::Read(element) => quote!(#name: impl #oxcl::AsSlice<#element>),
            Passing::Write(element) => quote!(mut #name: impl #oxcl::AsSliceMut<#element>),
            Passing::Local => quote!(#name: #oxcl::Local),
        }
    }

    /// What its type must implement. Under `for<'_>` that is an error only where it is launched, and there it says why.
    pub fn bound(&self, oxcl: &Oxcl) -> Option<TokenStream> {
        let is_number = |ty: &Type| {
            let Type::Path(path) = ty else { return false };
            let name = path.path.get_ident().map(Ident::to_string).unwrap_or_default();
            name.starts_with(['u', 'i', 'f']) && oxcl_compiler::ast::Primitive::named(&name).is_some()
        };
        match &self.passing {
            Passing::Value(ty) if !is_number(ty) => Some(quote!(for<'__any> #ty: #oxcl::Value)),
            Passing::Read(ty) | Passing::Write(ty) if !is_number(ty) => Some(quote!(for<'__any> #ty: #oxcl::Element)),
            _ => None,
        }
    }

    /// The runtime's `Argument`.
    pub fn argument(&self, oxcl: &Oxcl) -> TokenStream {
        let name = &self.name;
        match self.passing {
            Passing::Value(_) => quote!(#oxcl::__private::ByValue::new(#name).argument()),
            Passing::Read(_) => quote!(#oxcl::__private::Argument::read(&#name)),
            Passing::Write(_) => quote!(#oxcl::__private::Argument::write(&mut #name)),
            Passing::Local => quote!(#oxcl::__private::Argument::Local(#name)),
        }
    }
}

/// Refuses a parameter that is not what it looks like.
pub fn confirm(written: &[Parameter], compiled: &[KernelParam]) -> Result<(), Diagnostic> {
    for (written, compiled) in written.iter().zip(compiled) {
        let agrees = match compiled.kind {
            ParamKind::Value => matches!(written.passing, Passing::Value(_)),
            ParamKind::Memory { space: Space::Local, extent: Extent::One | Extent::Each, .. } => {
                let help = "make it a slice, or declare it in the body: `#[local] let mut name = …;`";
                let message = "a `#[local]` parameter is a slice, which gets its length at launch";
                return Err(Diagnostic::new(Topic::Parameter, compiled.span, message).help(help));
            }
            ParamKind::Memory { space: Space::Local, .. } => matches!(written.passing, Passing::Local),
            ParamKind::Memory { access: Access::Read, .. } => matches!(written.passing, Passing::Read(_)),
            ParamKind::Memory { .. } => matches!(written.passing, Passing::Write(_)),
        };
        if !agrees {
            let message = format!("an alias hides how `{}` is passed", compiled.name);
            let help = "write out the `&`, the slice and any `Atomic` in the kernel's signature";
            return Err(Diagnostic::new(Topic::Parameter, compiled.span, message).help(help));
        }
    }
    Ok(())
}

fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Paren(inner) => bare(&inner.elem),
        Type::Group(inner) => bare(&inner.elem),
        _ => ty,
    }
}

/// Turns `Atomic<T>`, also in arrays, into `T`, and tells whether it did.
fn unwrap_atomic(ty: &mut Type) -> bool {
    *ty = bare(ty).clone();
    match ty {
        Type::Array(array) => unwrap_atomic(&mut array.elem),
        Type::Path(path) => {
            let Some(last) = path.path.segments.last().filter(|last| last.ident == "Atomic") else { return false };
            let PathArguments::AngleBracketed(arguments) = &last.arguments else { return false };
            let Some(GenericArgument::Type(inner)) = arguments.args.first() else { return false };
            *ty = inner.clone();
            true
        }
        _ => false,
    }
}
