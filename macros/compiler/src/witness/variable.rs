//! That each use of a variable means the declaration that it was taken for, although macros wrote some of them.
//!
//! The skeleton repeats the scopes with the original names, and gives each variable a type of its own.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};

use super::helper;
use crate::syntax::{Hygiene, VariableEvent};

/// Empty if one hand wrote all the names.
pub fn skeleton(events: &[VariableEvent]) -> TokenStream {
    let mut names = events.iter().filter_map(name).map(|name| Hygiene::of(name.span()));
    let Some(first) = names.next() else { return TokenStream::new() };
    if names.all(|other| other == first) && Hygiene::is_visible() {
        return TokenStream::new();
    }
    let mut around = Vec::new();
    let mut scope = TokenStream::new();
    for event in events {
        match event {
            VariableEvent::Enter => around.push(std::mem::take(&mut scope)),
            VariableEvent::Leave => {
                let inner = std::mem::replace(&mut scope, around.pop().unwrap_or_default());
                scope.extend((!inner.is_empty()).then(|| quote!({ #inner })));
            }
            _ if name(event).is_none() => {}
            VariableEvent::Declare(name, binding) => {
                let number = binding.into_raw().into_u32();
                scope.extend(quote!(let #name = __oxcl::Variable::<#number>;));
            }
            VariableEvent::Use(name, binding) => {
                let (check, number) = (helper("same_variable", name.span()), binding.into_raw().into_u32());
                scope.extend(quote_spanned!(name.span()=> #check::<#number>(#name);));
            }
        }
    }
    quote!({ #scope })
}

/// There is only one `self`, and `let` cannot declare it.
fn name(event: &VariableEvent) -> Option<&Ident> {
    match event {
        VariableEvent::Declare(name, _) | VariableEvent::Use(name, _) => Some(name).filter(|name| *name != "self"),
        VariableEvent::Enter | VariableEvent::Leave => None,
    }
}
