//! Tells apart two names that are spelled alike but were written by different macros.
//!
//! Stable Rust shows a span's hygiene only through `Debug`. That is no promise, so a witness confirms what follows from it.

use proc_macro2::Span;

/// Equal for two spans of the same hygiene.
#[derive(PartialEq, Eq)]
pub struct Hygiene(String);

impl Hygiene {
    pub fn of(span: Span) -> Self {
        Self(format!("{:?}", Span::call_site().resolved_at(span)))
    }

    /// Whether different hygiene shows at all.
    pub fn is_visible() -> bool {
        Self::of(Span::call_site()) != Self::of(Span::mixed_site())
    }
}
