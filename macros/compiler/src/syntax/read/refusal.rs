//! What device code cannot have, and what to write instead.

use quote::ToTokens;

use super::Reader;
use crate::diagnostic::{Diagnostic, Topic};
use crate::span::Span;
use crate::syntax::names::{Route, Unresolved};
use crate::syntax::tokens::nesting;

/// How deep expressions may be. Each term of a sum, call of a chain and `else if` counts.
pub const DEPTH: usize = 500;

#[derive(Clone, Copy)]
pub enum Refused {
    Async,
    Cfg,
    CString,
    Dyn,
    Extern,
    FunctionPointer,
    Packed,
    RawPointer,
    StaticMut,
    Union,
    /// Syntax that stable Rust does not have.
    Unstable,
}

impl Reader<'_> {
    pub(super) fn refuse(&mut self, node: &dyn ToTokens, what: Refused) {
        let (what, help) = match what {
            Refused::Async => ("`async`", "write a plain function; on the host, `enqueue` returns a future"),
            Refused::Cfg => {
                ("`#[cfg]` inside an item", "put the `#[cfg]` on a whole marked item, or test a `const` with `if`")
            }
            Refused::CString => ("C strings", "write a byte string: `b\"…\"`"),
            Refused::Dyn => ("`dyn`", "take a generic parameter or `impl Trait`, or `match` on an enum"),
            Refused::Extern => ("`extern`", "write the function in Rust, and mark it `#[device]`"),
            Refused::FunctionPointer => ("function pointers", "take `impl Fn(…)`, or `match` on an enum"),
            Refused::Packed => ("`repr(packed)`", "use `#[repr(C)]`; padding is allowed"),
            Refused::RawPointer => ("raw pointers", "use a reference, or a slice and an index"),
            Refused::StaticMut => ("`static mut`", "pass a buffer to the kernel, as `&mut [T]` or `&[Atomic<T>]`"),
            Refused::Union => ("unions", "use an enum, or convert with `to_bits` and `from_bits`"),
            Refused::Unstable => return self.mistake(node, "this is not stable Rust"),
        };
        self.error(Topic::Unsupported, node, &format!("device code cannot use {what}"), help);
    }

    pub(super) fn refuse_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().map(|segment| segment.ident.to_string()).unwrap_or_default();
        let (why, help) = match &*name {
            "vec" | "format" => (": it allocates on the heap", NO_HEAP),
            "eprint" | "eprintln" | "dbg" | "write" | "writeln" => (": a device has no I/O", "use `println!`"),
            "cfg" => ("", "test a `#[device] const` that is defined with `#[cfg]`"),
            "macro_rules" => ("", "write a function or a closure; a macro may also write the whole marked item"),
            _ => (
                ": oxcl cannot see what a macro expands to",
                "write a `#[device]` function, or let the macro write the whole marked item",
            ),
        };
        self.error(Topic::Unsupported, &call.path, &format!("device code cannot use `{name}!`{why}"), help);
    }

    pub(super) fn unresolved(&mut self, unresolved: Unresolved, span: Span) {
        self.report(match unresolved {
            Unresolved::Missing(word) => Diagnostic::new(Topic::Mistake, span, format!("cannot find `{}`", word.name)),
            Unresolved::NotInCore { module, word } => not_in_core(&module, &word.name, span),
            Unresolved::WhichEnum(word, enums) => {
                let enums: Vec<String> = enums.iter().map(Route::text).collect();
                let message = format!("cannot tell whether `{}` is a variant of `{}`", word.name, enums.join("` or `"));
                let help = format!("name the variants in the `use`, or write `{}::{}`", enums[0], word.name);
                Diagnostic::new(Topic::Name, span, message).help(help)
            }
        });
    }

    /// Goes one level deeper, unless that is past the limit. The caller restores `depth`.
    pub(super) fn descend(&mut self, at: impl FnOnce() -> proc_macro2::Span) -> bool {
        if self.depth < DEPTH {
            self.depth += 1;
            return true;
        }
        if !self.parsed.errors.iter().any(|error| error.topic == Topic::Limit) {
            let span = self.at(at());
            self.report(too_deep(span));
        }
        false
    }
}

const NO_HEAP: &str = "use an array of fixed size, or a buffer that the kernel is given";

fn not_in_core(module: &str, name: &str, span: Span) -> Diagnostic {
    let path = match module {
        "prelude" => name.to_owned(),
        "" => format!("std::{name}"),
        "group" | "subgroup" => format!("{module}::{name}"),
        _ => format!("std::{module}::{name}"),
    };
    let (why, help) = match name {
        "Box" | "FromIterator" | "String" | "ToOwned" | "ToString" | "Vec" | "boxed" | "collections" | "rc"
        | "string" | "vec" => (": a device has no heap", NO_HEAP),
        "Drop" => ("", "call a method where the value's life ends"),
        "env" | "fs" | "io" | "net" | "process" | "thread" | "time" => {
            (": a device has no I/O", "do that on the host, and pass the data in a buffer")
        }
        "sync" => ("", "use oxcl's `Atomic<T>`, which takes no `Ordering`"),
        "fmt" => ("", "if only the host needs this item, mark it `#[host]` or move it out of the marked module"),
        _ => ("", "write it as a `#[device]` item of your own; in a marked module, `#[host]` exempts an item"),
    };
    let own = if module == "prelude" && name != "Drop" {
        format!("; a `{name}` of your own is `self::{name}`")
    } else {
        String::new()
    };
    Diagnostic::new(Topic::Unsupported, span, format!("device code cannot use `{path}`{why}"))
        .help(format!("{help}{own}"))
}

pub fn too_deep(span: Span) -> Diagnostic {
    let message = format!(
        "this code is nested too deeply: the limits are {} levels of brackets and prefixes, and chains of {DEPTH} operations",
        nesting::LEVELS
    );
    Diagnostic::new(Topic::Limit, span, message).help("move a part of it into a `let` or a function")
}
