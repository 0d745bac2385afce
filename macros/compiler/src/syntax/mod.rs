//! From tokens to an [`ast::Unit`](crate::ast::Unit).
//!
//! `tokens` prepares the tokens, `names` decides what a path means, and `read` walks syn's tree.

pub mod core;
mod hygiene;
mod load;
mod names;
mod read;
mod source;
mod tokens;

use la_arena::ArenaMap;
use proc_macro2::{Ident, TokenStream};

pub use load::{Loaded, load};
pub use read::is_host;
pub use source::Source;
pub use tokens::{clean, parenthesize, refill};

pub(crate) use self::hygiene::Hygiene;
pub(crate) use self::names::{Assumption, ScopeId, TakenFor, is_camel_case};
pub(crate) use self::read::is_marked;
pub(crate) use self::source::{MacroCall, Node, Sites, VariableEvent};
use crate::ast::{ImportId, ItemId, Unit};
use crate::diagnostic::Diagnostic;
use crate::span::Spans;

/// The attribute on an item.
#[derive(Clone)]
pub enum Role {
    /// With the tokens of its options.
    Kernel(TokenStream),
    Device,
}

/// One marked item. If there are errors, only its `root` and `exports` can be relied on.
#[derive(Default)]
pub struct Parsed {
    pub unit: Unit,
    pub errors: Vec<Diagnostic>,
    /// The marked item itself, unless it is a module.
    pub root: Option<ItemId>,
    /// The path of each import in the user's own tokens, valid where the unit stands once `globs` are in scope.
    pub imports: ArenaMap<ImportId, TokenStream>,
    /// Modules that the unit uses with `*`, where an import may be in any of them.
    pub globs: Vec<TokenStream>,
    pub exports: Vec<Export>,
    /// The generic arguments of each instance of a kernel, as written.
    pub instances: Vec<Vec<TokenStream>>,
    pub source: Source,
}

/// An item that has a path: the marked item, or one in a marked module.
pub struct Export {
    /// From the marked module down. Empty for the marked item itself.
    pub module: Vec<Ident>,
    pub ident: Ident,
    pub vis: syn::Visibility,
    pub item: ItemId,
}

/// Reads one marked item, whose tokens have been through [`parenthesize`].
pub fn parse(role: Role, item: TokenStream, spans: &mut Spans) -> Parsed {
    read::unit(role, item, spans)
}

/// An identifier less any `r#`.
pub(crate) fn name_of(ident: &Ident) -> crate::Name {
    let text = ident.to_string();
    text.strip_prefix("r#").unwrap_or(&text).into()
}
