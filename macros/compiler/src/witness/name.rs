//! That a bare name means what it was taken for.
//!
//! rustc refuses to import a name that a glob and an outer scope give different meanings. That compares any two items,
//! generic or not, and its message shows both and suggests `self::`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::{Witness, helper, path, primitive};
use crate::syntax::{Assumption, ScopeId, TakenFor};

/// std has modules of its own for these, so only their items are the same as `core`'s.
const REWRITTEN_BY_STD: [&str; 3] = ["fmt", "num", "slice"];

impl Witness<'_> {
    pub(super) fn names(&mut self, scope: ScopeId) -> TokenStream {
        let assumptions = self.source.sites.assumptions.remove(&scope).unwrap_or_default();
        let checks: TokenStream = assumptions.iter().map(name).collect();
        if checks.is_empty() { checks } else { quote!(fn __oxcl_names() { #checks }) }
    }
}

fn name(Assumption { module, word, taken_for }: &Assumption) -> TokenStream {
    let (name, span) = (&word.ident, word.ident.span());
    let module = module.as_ref().map(|module| &module.ident);
    let only_as_in = |home: TokenStream| quote_spanned!(span=> { use #home::*; use #name as _; });
    match (taken_for, module) {
        (TakenFor::Own, _) => quote_spanned!(span=> { use #name as _; }),
        (TakenFor::StdMacro, _) if name == "panic" => TokenStream::new(),
        (TakenFor::StdMacro, _) => only_as_in(helper("macros", span)),
        // These have no members, and other crates have derives of the same names.
        (TakenFor::Core(home), _) if &**home == "fmt" => TokenStream::new(),
        (TakenFor::Core(home), None) if matches!(&**home, "kernel" | "atomic") => only_as_in(helper("prelude", span)),
        // Rust has an unstable `f16` of its own, with which any import would clash.
        (TakenFor::Core(home), _) if &**home == "half" => {
            let (module, check, half) = (module.into_iter(), helper("primitive", span), helper("half", span));
            quote_spanned!(span=> #check::<#half::#name, #(#module::)* #name>();)
        }
        (TakenFor::Core(home), None) => {
            let home = path(home, span);
            only_as_in(quote_spanned!(span=> ::core::#home))
        }
        (TakenFor::Core(home), Some(module)) if REWRITTEN_BY_STD.contains(&&**home) => {
            let check = only_as_in(quote_spanned!(span=> ::core::#module));
            quote!({ use #module::#name; #check })
        }
        (TakenFor::Core(_), Some(module)) => {
            quote_spanned!(module.span()=> { use ::core::*; use #module::{self as _}; })
        }
        (TakenFor::Primitive, _) => {
            let (check, taken) = (helper("primitive", span), primitive(&word.name, span));
            quote_spanned!(span=> #check::<#taken, #name>();)
        }
        (TakenFor::Variable, _) => {
            let (any, check) = (helper("any", span), helper("Matched", span));
            quote_spanned!(span=> if let #name = #any() { #check(#name).new_variable() })
        }
        (TakenFor::FloatConst, _) => {
            let module = module.iter();
            let (written, f64) = (quote_spanned!(span=> #(#module::)* #name), primitive("f64", span));
            let message = format!(
                "oxcl took this for std's `{name}`, but it has another value: write `self::{name}`, or its whole path"
            );
            quote_spanned! {span=>
                const _: () = {
                    let value = #written as #f64;
                    if value != ::core::f64::consts::#name && value != ::core::f32::consts::#name as #f64 {
                        ::core::panic!(#message)
                    }
                };
            }
        }
    }
}
