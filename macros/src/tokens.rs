//! Small tools for tokens.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// `$crate`, as `oxcl` handed it to us. It names that crate whatever the user calls it.
pub type Oxcl = Ident;

/// A span that errors show at the user's token, but that lints know to be generated.
pub fn generated(at: Span) -> Span {
    Span::call_site().located_at(at)
}

pub fn braced(tokens: TokenStream) -> TokenTree {
    Group::new(Delimiter::Brace, tokens).into()
}

/// Reads back tokens that these macros wrote. It panics on any others.
pub struct Reader(std::iter::Peekable<proc_macro2::token_stream::IntoIter>);

impl Reader {
    pub fn new(tokens: TokenStream) -> Self {
        Self(tokens.into_iter().peekable())
    }

    pub fn is_empty(&mut self) -> bool {
        self.0.peek().is_none()
    }

    pub fn tree(&mut self) -> TokenTree {
        self.0.next().expect("another token")
    }

    pub fn ident(&mut self) -> Ident {
        let TokenTree::Ident(ident) = self.tree() else { panic!("expected a name") };
        ident
    }

    /// A string literal without escapes.
    pub fn string(&mut self) -> String {
        self.tree().to_string().trim_matches('"').to_owned()
    }

    /// The contents of a group.
    pub fn group(&mut self) -> TokenStream {
        contents(&self.tree())
    }

    pub fn enter(&mut self) -> Self {
        Self::new(self.group())
    }

    pub fn rest(self) -> TokenStream {
        self.0.collect()
    }
}

pub fn contents(group: &TokenTree) -> TokenStream {
    let TokenTree::Group(group) = group else { panic!("expected a group") };
    group.stream()
}

/// An expression for `value`.
pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}
