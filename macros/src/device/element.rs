//! Lets a marked `#[repr(C)]` struct cross to a device.

use proc_macro2::TokenStream;
use quote::quote;

use crate::tokens::Oxcl;

/// Implements `Value` and `Element` for the struct. Those impls apply only if the fields have them too.
pub fn implement(oxcl: &Oxcl, of: &syn::ItemStruct) -> TokenStream {
    if of.generics.lifetimes().next().is_some() {
        return TokenStream::new();
    }
    let mut generics = of.generics.clone();
    generics.type_params_mut().for_each(|param| param.default = None);
    generics.const_params_mut().for_each(|param| param.default = None);
    let (name, params, (_, arguments, bounds)) = (&of.ident, &generics.params, generics.split_for_impl());
    let bounds = bounds.map(|clause| &clause.predicates);
    let (members, types) = (of.fields.members(), of.fields.iter().map(|field| &field.ty));
    quote!(#oxcl::__private::element! { [#params] #name #arguments [#bounds] { #(#members: #types),* } })
}
