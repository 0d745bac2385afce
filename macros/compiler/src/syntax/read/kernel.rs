//! A kernel's options, and what its signature may not have.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::parse::{Parse, ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, GenericArgument, Token};

use super::Reader;
use super::attribute::Place;
use crate::ast::{ConstArg, GenericArg, ItemId, ItemKind, KernelOptions, TypeKind};
use crate::diagnostic::{Diagnostic, Topic};
use crate::syntax::name_of;

const INSTANCES: usize = 1024;

const OPTIONS: &str = "the options are `local_size = …`, `fast_math`, `padded`, and a list such as `T = [f32, u32]` for each generic parameter";

struct Written {
    name: Ident,
    value: Value,
}

enum Value {
    None,
    Size(Box<Expr>),
    List(Vec<GenericArgument>),
}

impl Parse for Written {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let name: Ident = input.parse()?;
        let value = if input.parse::<Option<Token![=]>>()?.is_none() {
            Value::None
        } else if name != "local_size" && input.peek(syn::token::Bracket) {
            let list;
            syn::bracketed!(list in input);
            Value::List(list.parse_terminated(GenericArgument::parse, Token![,])?.into_iter().collect())
        } else {
            Value::Size(input.parse()?)
        };
        Ok(Self { name, value })
    }
}

impl Reader<'_> {
    pub(super) fn kernel(&mut self, id: ItemId, item: &syn::ItemFn, options: TokenStream) {
        self.attributes(&item.attrs, Place::Item);
        let written = self.written_options(options);
        let instances = self.generated(|this| this.instances(&item.sig, written.as_deref()));
        self.within(id, &item.sig.generics, |this| {
            let mut options = KernelOptions { instances, ..KernelOptions::default() };
            let written = written.as_deref().unwrap_or_default();
            for (at, option) in written.iter().enumerate() {
                if written[..at].iter().any(|earlier| earlier.name == option.name) {
                    this.bad_option(&option.name, &format!("`{}` is given twice", option.name), "keep one of them");
                }
                this.generated(|this| this.option(option, &mut options));
            }
            let named = this.owner.parameters.len();
            let mut function = this.function(&item.attrs, &item.sig, Some(&item.block), true);
            if this.owner.parameters.len() > named {
                let help = "name the type, and list its instances: `#[kernel(T = [f32, u32])]`";
                this.error(Topic::Parameter, &item.sig.inputs, "a kernel cannot take `impl Trait`", help);
            }
            if !matches!(&function.result.kind, TypeKind::Tuple(fields) if fields.is_empty()) {
                let error = Diagnostic::new(Topic::Parameter, function.result.span, "a kernel cannot return a value");
                this.report(error.help("write the result through a `&mut` parameter"));
            }
            if let syn::Safety::Unsafe(token) = &item.sig.safety {
                let message = "a kernel cannot be `unsafe`, since launching it is safe";
                this.error(Topic::Unsupported, token, message, "write an `unsafe` block inside it");
            }
            function.kernel = Some(options);
            ItemKind::Function(function)
        });
    }

    fn written_options(&mut self, tokens: TokenStream) -> Option<Vec<Written>> {
        let tokens = self.parse_with(TokenStream::parse, tokens)?;
        match Punctuated::<Written, Token![,]>::parse_terminated.parse2(tokens) {
            Ok(written) => Some(written.into_iter().collect()),
            Err(error) => {
                let span = self.at(error.span());
                self.report(Diagnostic::new(Topic::KernelOption, span, error.to_string()).help(OPTIONS));
                None
            }
        }
    }

    fn option(&mut self, option: &Written, options: &mut KernelOptions) {
        let name = name_of(&option.name);
        match (&*name, &option.value) {
            ("fast_math", Value::None) => options.fast_math = true,
            ("padded", Value::None) => options.padded = true,
            ("local_size", Value::Size(size)) => options.local_size = self.local_size(size),
            (_, Value::List(_)) if self.owner.parameters.contains(&name) => {}
            _ => self.bad_option(&option.name, &format!("`{name}` is not a kernel option in this form"), OPTIONS),
        }
    }

    fn local_size(&mut self, size: &Expr) -> Vec<ConstArg> {
        let sizes: Vec<ConstArg> = match size {
            Expr::Group(inner) => return self.local_size(&inner.expr),
            Expr::Tuple(tuple) => tuple.elems.iter().map(|size| self.const_arg(size)).collect(),
            Expr::Array(_) | Expr::Infer(_) => Vec::new(),
            size => vec![self.const_arg(size)],
        };
        if !(1..=3).contains(&sizes.len()) || sizes.iter().any(|size| matches!(size, ConstArg::Literal(0))) {
            let help = "write `256`, `(16, 16)`, `(8, 8, 4)` or the name of a `#[device] const`";
            self.bad_option(size, "a local size is one to three numbers, none of them 0", help);
        }
        sizes
    }

    /// Every combination of the listed arguments, the last parameter's varying fastest.
    fn instances(&mut self, signature: &syn::Signature, written: Option<&[Written]>) -> Vec<Vec<GenericArg>> {
        let mut instances: Vec<Vec<(GenericArg, TokenStream)>> = vec![Vec::new()];
        for parameter in &signature.generics.params {
            let (name, example) = match parameter {
                syn::GenericParam::Type(parameter) => (&parameter.ident, "f32, u32"),
                syn::GenericParam::Const(parameter) => (&parameter.ident, "8, 16"),
                syn::GenericParam::Lifetime(_) => continue,
            };
            let Some(written) = written else { return Vec::new() };
            let list = match written.iter().find(|option| option.name == *name) {
                Some(Written { value: Value::List(list), .. }) if !list.is_empty() => list,
                _ => {
                    let help = format!("write `#[kernel({name} = [{example}])]`");
                    self.bad_option(name, &format!("the kernel does not list the instances of `{name}`"), &help);
                    continue;
                }
            };
            if instances.len() * list.len() > INSTANCES {
                let message = format!("a kernel may have at most {INSTANCES} instances");
                self.error(Topic::Limit, name, &message, "list fewer, or pass a number as an argument");
                return Vec::new();
            }
            let choices = self.choices(list);
            let extended = |instance: &Vec<_>| {
                choices.iter().map(|choice| [&instance[..], std::slice::from_ref(choice)].concat()).collect::<Vec<_>>()
            };
            instances = instances.iter().flat_map(extended).collect();
        }
        let (arguments, tokens) = instances.into_iter().map(|instance| instance.into_iter().unzip()).unzip();
        self.parsed.instances = tokens;
        arguments
    }

    fn choices(&mut self, list: &[GenericArgument]) -> Vec<(GenericArg, TokenStream)> {
        let mut choices: Vec<(GenericArg, TokenStream)> = Vec::new();
        let mut seen = std::collections::HashSet::new();
        for argument in list {
            let tokens = argument.to_token_stream();
            match self.generic_arg(argument) {
                _ if !seen.insert(tokens.to_string()) => {
                    self.bad_option(argument, "this is listed twice", "keep one of them")
                }
                Some(read) => choices.push((read, tokens)),
                None => self.bad_option(argument, "this is neither a type nor a constant", OPTIONS),
            }
        }
        choices
    }

    fn bad_option(&mut self, node: &dyn ToTokens, message: &str, help: &str) {
        self.error(Topic::KernelOption, node, message, help);
    }
}
