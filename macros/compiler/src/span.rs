//! Places in the user's source.
//!
//! rustc's spans die with the macro call that got them, so the compiler's trees hold indices instead. That lets
//! `core` be parsed once and kept for the whole process.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span(u32);

impl Span {
    /// Anywhere in `core`. Inlining replaces it with the span of the user's call, as `#[track_caller]` would.
    pub const CORE: Self = Self(0);

    /// This span, or `caller` if it is in `core`.
    #[must_use]
    pub fn or(self, caller: Self) -> Self {
        if self == Self::CORE { caller } else { self }
    }
}

/// What the spans of one compilation stand for.
pub struct Spans {
    /// The first and the last token of each, as stable Rust cannot join spans.
    ends: Vec<(proc_macro2::Span, proc_macro2::Span)>,
}

impl Default for Spans {
    fn default() -> Self {
        let call_site = proc_macro2::Span::call_site();
        Self { ends: vec![(call_site, call_site)] }
    }
}

impl Spans {
    pub fn add(&mut self, first: proc_macro2::Span, last: proc_macro2::Span) -> Span {
        self.ends.push((first, last));
        Span(self.ends.len() as u32 - 1)
    }

    pub fn first(&self, span: Span) -> proc_macro2::Span {
        self.ends[span.0 as usize].0
    }

    pub fn last(&self, span: Span) -> proc_macro2::Span {
        self.ends[span.0 as usize].1
    }
}
