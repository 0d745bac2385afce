//! Turns diagnostics into compile errors.

use std::any::Any;

use oxcl_compiler::diagnostic::Diagnostic;
use oxcl_compiler::span::{Span, Spans};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

/// The errors of one item. `anchor` is the span of its name.
pub fn errors(diagnostics: &[Diagnostic], spans: &Spans, anchor: proc_macro2::Span) -> TokenStream {
    // A helper's error is found again by each kernel that calls it. Without the marks of the macros that carried the
    // tokens here, these are equal, and rustc shows one.
    let ends = |span: Span| (spans.first(span).resolved_at(anchor), spans.last(span).resolved_at(anchor));
    let mut tokens = TokenStream::new();
    for diagnostic in diagnostics.iter().filter(|diagnostic| !diagnostic.defers_to_rustc()) {
        tokens.extend(error(ends(diagnostic.span), &text(diagnostic)));
        let mut previous = None;
        for (span, note) in &diagnostic.notes {
            if !previous.replace(ends(*span)).is_some_and(|previous| is_a_part(ends(*span), previous)) {
                tokens.extend(error(ends(*span), note));
            }
        }
    }
    match diagnostics.first() {
        Some(mistake) if tokens.is_empty() => last_resort(ends(mistake.span).0, &text(mistake)),
        _ => tokens,
    }
}

/// A note on a part of what the last note underlined would show nothing new.
fn is_a_part(inner: (proc_macro2::Span, proc_macro2::Span), outer: (proc_macro2::Span, proc_macro2::Span)) -> bool {
    let (inside, around) = ((inner.0.start(), inner.1.end()), (outer.0.start(), outer.1.end()));
    inside != around && around.0 <= inside.0 && inside.1 <= around.1 && inner.0.file() == outer.0.file()
}

pub fn at(span: proc_macro2::Span, message: &str) -> TokenStream {
    error((span, span), message)
}

/// The error for a panic of the compiler. If the item is not valid Rust, rustc's message says more.
pub fn bug(payload: &(dyn Any + Send), anchor: proc_macro2::Span) -> TokenStream {
    let cause =
        payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref::<&str>().copied());
    let cause = cause.unwrap_or("no message");
    last_resort(
        anchor,
        &format!("oxcl's compiler crashed on this item: {cause}\nnote: this is a bug in oxcl; please report it"),
    )
}

fn text(diagnostic: &Diagnostic) -> String {
    let help = diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    format!("{}{help}\nnote: see docs/errors.md#{} in oxcl", diagnostic.message, diagnostic.topic.section())
}

/// rustc underlines a macro call from its first token to its last.
fn error((first, last): (proc_macro2::Span, proc_macro2::Span), message: &str) -> TokenStream {
    let (call, argument) = (quote_spanned!(first=> ::core::compile_error!), quote_spanned!(last=> { #message }));
    quote!(#call #argument)
}

/// An error that shows only if rustc finds none of its own: late lints run only then. Lints are off in dependencies, so a
/// constant that fails when code is generated stands behind it.
fn last_resort(span: proc_macro2::Span, message: &str) -> TokenStream {
    let call = quote_spanned!(span=> oxcl_cannot_compile_this(););
    let stop = quote_spanned!(span=> ::core::panic!("{}", #message));
    quote! {
        const _: () = {
            #[must_use = #message]
            fn oxcl_cannot_compile_this() {}
            #[deny(unused_must_use)]
            fn refuse<T>() {
                #call
                const { #stop }
            }
            #[used]
            static REFUSED: fn() = refuse::<()>;
        };
    }
}
