//! Cuts the bodies and comments out of `core` before syn sees it, since parsing is what takes the time.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use crate::syntax::tokens::{attribute_name, is_punct, refill};

/// The suffix of the number that stands for a body.
const SUFFIX: &str = "body";

/// Replaces each function's body by its number in `texts`. A function without a body has no text.
pub fn cut(tokens: TokenStream, texts: &mut Vec<Option<String>>) -> TokenStream {
    let mut kept: Vec<TokenTree> = Vec::new();
    let mut tokens = tokens.into_iter().peekable();
    // Where in `kept` the signature that is being read starts.
    let mut signature = None;
    while let Some(token) = tokens.next() {
        match (&token, signature) {
            (TokenTree::Ident(word), None) if word == "fn" => signature = Some(kept.len()),
            (TokenTree::Group(brackets), None)
                if brackets.delimiter() == Delimiter::Bracket && attribute_name(brackets).as_deref() == Some("doc") =>
            {
                kept.pop_if(|last| is_punct(Some(last), "!"));
                kept.pop();
                continue;
            }
            (TokenTree::Group(items), None) if items.delimiter() == Delimiter::Brace => {
                kept.push(refill(items, cut(items.stream(), texts)));
                continue;
            }
            (TokenTree::Group(body), Some(start))
                if body.delimiter() == Delimiter::Brace && !is_punct(tokens.peek(), ",>") =>
            {
                signature = None;
                let body = body.to_string();
                // The unit cannot grow later, so a body with items in it is read at once.
                if !["const ", "enum ", "fn ", "struct ", "type "].iter().any(|keyword| body.contains(keyword)) {
                    let signature: TokenStream = kept[start..].iter().cloned().collect();
                    kept.push(stand_in(Some(format!("{signature}{body}")), texts));
                    continue;
                }
            }
            (TokenTree::Punct(end), Some(_)) if end.as_char() == ';' => {
                signature = None;
                kept.push(stand_in(None, texts));
                continue;
            }
            _ => {}
        }
        kept.push(token);
    }
    kept.into_iter().collect()
}

fn stand_in(text: Option<String>, texts: &mut Vec<Option<String>>) -> TokenTree {
    let number = syn::LitInt::new(&format!("{}_{SUFFIX}", texts.len()), proc_macro2::Span::call_site());
    texts.push(text);
    Group::new(Delimiter::Brace, TokenTree::from(number.token()).into()).into()
}

/// The number of the body that a block stands for, if it was cut.
pub fn number(block: &syn::Block) -> Option<usize> {
    match &block.stmts[..] {
        [syn::Stmt::Expr(syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(number), .. }), None)]
            if number.suffix() == SUFFIX =>
        {
            number.base10_parse().ok()
        }
        _ => None,
    }
}
