//! The paths by which a unit names other items.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::names::macro_name;

/// The path of an item's macro, from the scope around the unit that uses it.
pub struct MacroPath {
    /// With its final `::`, unless it is empty.
    pub module: TokenStream,
    pub name: Ident,
}

impl MacroPath {
    pub fn of_item(path: &TokenStream) -> Self {
        let mut tokens: Vec<TokenTree> = path.clone().into_iter().collect();
        let Some(TokenTree::Ident(name)) = tokens.pop() else { panic!("`{path}` does not end in a name") };
        Self { module: tokens.into_iter().collect(), name: macro_name(&name) }
    }
}

/// The way up from `depth` modules down, with a final `::`.
pub fn up(depth: usize) -> TokenStream {
    let steps = (0..depth).map(|_| quote!(super::));
    quote!(#(#steps)*)
}

/// Whether the meaning of a path depends on the names in scope.
pub fn is_lexical(path: &TokenStream) -> bool {
    let keywords = ["self", "super", "crate", "$crate"];
    matches!(path.clone().into_iter().next(), Some(TokenTree::Ident(first)) if !keywords.iter().any(|word| first == word))
}

/// `path` for use `depth` modules further down. If it is lexical, [`surroundings`] must be in scope there.
pub fn from_below(path: &TokenStream, depth: usize) -> TokenStream {
    let (up, mut tokens) = (up(depth), path.clone().into_iter());
    match tokens.next() {
        Some(TokenTree::Ident(first)) if first == "super" => quote!(#up #path),
        Some(TokenTree::Ident(first)) if first == "self" && depth > 0 => {
            let (up, rest) = (self::up(depth - 1), tokens);
            quote!(#up super #(#rest)*)
        }
        _ => path.clone(),
    }
}

/// Imports, `depth` modules further down, the names around a unit and those of its own globs.
pub fn surroundings(globs: &[TokenStream], depth: usize) -> TokenStream {
    let (up, globs) = (up(depth), globs.iter().map(|glob| from_below(glob, depth)));
    quote!(pub use #up *; #(pub use #globs::*;)*)
}
