//! Defines the macros that answer for a `#[device]` item.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote, quote_spanned};

use super::bundle::{Bundle, Link, Record, UnitId};
use super::chain;
use super::cycle::{self, Suspicion};
use super::lookup::{self, awaited};
use super::names::macro_name;
use super::path::{MacroPath, up};
use crate::tokens::{Oxcl, Reader};

/// The hidden module of a lone item, and the macro under the item's name. `link` leads to the item.
pub fn item(
    oxcl: &Oxcl,
    (name, visibility): (&Ident, &syn::Visibility),
    link: &Link,
    (paths, globs): (&[MacroPath], &[TokenStream]),
    bundle: &Bundle,
) -> TokenStream {
    let id = bundle.records[0].id;
    let (hidden, public) = (id.ident(), matches!(visibility, syn::Visibility::Public(_)));
    let immediate = whole(link, bundle, public);
    let definition = if paths.is_empty() {
        quote!(mod #hidden { #immediate })
    } else {
        // A module inside a function body cannot see the items of that body. But all who can name this item can see them,
        // so there the lookups are left to them.
        let aliases = paths.iter().enumerate().map(|(index, MacroPath { module, name })| {
            let alias = id.alias(index);
            quote!(#[allow(unused_imports)] use #module #name as #alias;)
        });
        let reach = if public { quote!(public) } else { quote!(private) };
        let waiting = wait_for(oxcl, paths, globs, 1, &quote!(export #reach #link), bundle);
        // An alias cannot look into the item's own globs.
        let mut definition = if globs.is_empty() {
            if_visible(oxcl, id, id, &waiting, &quote!(#(#aliases)* mod #hidden { #immediate }))
        } else {
            waiting
        };
        if let Some(Suspicion { import, through }) = cycle::suspect(id, name, paths) {
            let mut refused = Bundle::new(id, paths.len(), bundle.records[0].source.clone());
            refused.records[0].links.fill(Link::Unmarked);
            refused.records[0].links[import] = Link::Cycle;
            let refused = whole(link, &refused, public);
            let confirm = |then, other| if_visible(oxcl, id, other, &then, &definition);
            definition = through.into_iter().fold(quote!(mod #hidden { #refused }), confirm);
        }
        let marker = marker(id);
        quote!(use #oxcl::__private::first as #marker; #definition)
    };
    let (found, name) = (awaited(name.span()), macro_name(name));
    quote! {
        #definition
        #[doc(hidden)]
        #[allow(unused_imports)]
        #visibility use #hidden::#found as #name;
    }
}

/// The hidden module of a marked module, which stands inside it. Each of `links` gets a macro, for [`member`].
pub fn module(
    oxcl: &Oxcl,
    name: &Ident,
    links: &[Link],
    (paths, globs): (&[MacroPath], &[TokenStream]),
    bundle: &Bundle,
) -> TokenStream {
    wait_for(oxcl, paths, globs, 2, &quote!(export module #name #(#links)*), bundle)
}

/// Gives macro number `index` of a marked module the name of its item, which is `depth` modules further in.
pub fn member(id: UnitId, index: usize, depth: usize, name: &Ident, visibility: &syn::Visibility) -> TokenStream {
    let (up, hidden, member) = (up(depth), id.ident(), format_ident!("member_{index}"));
    let name = macro_name(name);
    quote!(#[doc(hidden)] #[allow(unused_imports)] #visibility use #up #hidden::#member as #name;)
}

/// Macros for the items of oxcl that a module of the compiler's `core` stands for, given that module and their names.
pub fn built_in(mut goal: Reader) -> TokenStream {
    let module = goal.ident();
    let define = |item: TokenTree| {
        let (name, link) = (format_ident!("__oxcl_{module}_{item}"), Link::Core(format!("{module}::{item}")));
        exported(&name, &quote!({ #link }), &item)
    };
    goal.rest().into_iter().map(define).collect()
}

/// Resumes with `goal` and the unit's bundle, from `depth` modules below the hidden module's parent.
pub fn ask_own(oxcl: &Oxcl, id: UnitId, name: &Ident, depth: usize, goal: &TokenStream) -> TokenStream {
    let (up, hidden, found) = (up(depth), id.ident(), awaited(name.span()));
    chain(oxcl, &[quote!(#up #hidden::#found)], goal, &Bundle::new(id, 0, hidden.clone().into()))
}

/// Defines the macros, now that the imports are known.
pub fn resume(mut goal: Reader, bundle: &Bundle) -> TokenStream {
    let kind = goal.ident();
    if kind != "module" {
        return whole(&Link::read(&goal.string()), bundle, kind == "public");
    }
    let id = bundle.records[0].id;
    // `$crate` means the crate whose macro first wrote the token, so it takes the span of one of the user's.
    let home = quote_spanned!(goal.ident().span()=> $crate);
    let number = id.0.to_string();
    let modules: Vec<&Record> = bundle.records.iter().filter(|record| record.home().is_some()).collect();

    let mut macros = whole(&Link::Unmarked, bundle, true);
    for (index, link) in goal.rest().into_iter().enumerate() {
        let member = format_ident!("member_{index}");
        let name = format_ident!("{}_{member}", id.ident());
        macros.extend(exported(&name, &quote!({ #link #number #home #(#modules)* }), &member));
    }
    macros
}

/// A macro that adds `answers` to a chain. Called in place of `cfg_select!`, it makes itself the result of that lookup.
pub fn answering(name: &Ident, answers: &TokenStream) -> TokenStream {
    let found = awaited(Span::call_site());
    quote! {
        macro_rules! #name {
            (($($next:tt)*) $($rest:tt)*) => { $($next)*! { $($rest)* #answers } };
            (_ => $fallback:tt) => { pub(in super::super) use self::cfg_select as #found; };
        }
    }
}

fn whole(link: &Link, bundle: &Bundle, public: bool) -> TokenStream {
    let (name, found) = (bundle.records[0].id.ident(), awaited(Span::call_site()));
    let answer = quote!({ #link #bundle });
    if public {
        return exported(&name, &answer, &found);
    }
    let definition = answering(&name, &answer);
    quote!(#definition pub(crate) use #name as #found;)
}

/// Only a macro at the root of its crate, where it needs a `unique` name, can be used by other crates.
fn exported(unique: &Ident, answer: &TokenStream, name: &impl ToTokens) -> TokenStream {
    let definition = answering(unique, answer);
    quote! {
        #[doc(hidden)]
        #[allow(non_local_definitions, clippy::crate_in_macro_def)]
        #[macro_export]
        #definition
        #[doc(hidden)]
        pub use #unique as #name;
    }
}

fn wait_for(
    oxcl: &Oxcl,
    paths: &[MacroPath],
    globs: &[TokenStream],
    depth: usize,
    goal: &TokenStream,
    bundle: &Bundle,
) -> TokenStream {
    let (lookups, macros) = lookup::in_module(paths, globs, depth, &quote!(#oxcl::__private::unmarked));
    let (hidden, chain) = (bundle.records[0].id.ident(), chain(oxcl, &macros, goal, bundle));
    quote!(#[allow(unused_imports, ambiguous_glob_reexports, hidden_glob_reexports)] mod #hidden { #lookups #chain })
}

/// Stands beside a lone item that has imports.
fn marker(id: UnitId) -> Ident {
    format_ident!("{}_marker", id.ident())
}

/// Expands to `then` if a module beside unit `id` can see the marker of unit `of`.
fn if_visible(oxcl: &Oxcl, id: UnitId, of: UnitId, then: &TokenStream, otherwise: &TokenStream) -> TokenStream {
    let probe = format_ident!("{}_sees{}", id.ident(), of.ident());
    let path = MacroPath { module: TokenStream::new(), name: marker(of) };
    let (lookup, found) = lookup::in_module(&[path], &[], 1, &quote!(#oxcl::__private::second));
    quote! {
        #[allow(unused_imports, ambiguous_glob_reexports)]
        mod #probe { #lookup #(pub(super) use self::#found as choose;)* }
        #probe::choose! { { #then } { #otherwise } }
    }
}
