//! Work on bare tokens, which need not be valid Rust.

mod invisible;
mod marks;
pub(super) mod nesting;

use proc_macro2::{Group, TokenStream, TokenTree};

pub use invisible::parenthesize;
pub use marks::clean;

pub(super) fn is_punct(token: Option<&TokenTree>, chars: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if chars.contains(punct.as_char()))
}

/// `group` with other contents.
pub fn refill(group: &Group, contents: TokenStream) -> TokenTree {
    let mut refilled = Group::new(group.delimiter(), contents);
    refilled.set_span(group.span());
    refilled.into()
}

/// The last word of an attribute's path, given the tokens between its brackets.
pub(super) fn attribute_name(brackets: &Group) -> Option<String> {
    let path = brackets.stream().into_iter().take_while(|token| match token {
        TokenTree::Punct(punct) => punct.as_char() == ':',
        token => matches!(token, TokenTree::Ident(_)),
    });
    path.last().map(|word| word.to_string())
}
