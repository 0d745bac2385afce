//! Reads a crate without rustc, for tests, fuzzers and the `show` example.

use std::path::Path;
use std::rc::Rc;

use crate::ast::DefId;
use crate::build::Fixture;
use crate::diagnostic::{Diagnostic, Topic};
use crate::ir::Program;
use crate::resolve::{Names, Namespace, Resolution};
use crate::span::{CrateId, Span};
use crate::syntax::tree::Ident;
use crate::types::Context;
use crate::{lower, pipeline};

/// As much of the crate `oxcl` as is built into the compiler.
const OXCL: &str = "
    pub use core::number::{Float, FloatExt, Integer, IntegerExt, Number};
    pub use prelude::*;
    pub mod prelude {
        pub use core::number::{FloatExt as _, IntegerExt as _};
        pub use core::{atomic::Atomic, group, kernel::*, subgroup};
    }
";

pub struct Standalone {
    pub cx: Context<'static>,
    /// In the order of the text.
    pub kernels: Vec<DefId>,
    /// The parallel functions.
    pub parallel: Vec<DefId>,
}

impl Standalone {
    pub fn new(source: Fixture) -> Self {
        let names = Names::new(Rc::new(source));
        let items = names.all_items(CrateId::OWN);
        let marked = |name| items.iter().filter(|def| def.attribute(name).is_some()).map(|def| def.id).collect();
        Self { kernels: marked("kernel"), parallel: marked("parallel"), cx: lower::context(names) }
    }

    /// A crate of one file, which has oxcl's prelude.
    pub fn of_text(text: &str) -> Self {
        Self::new(with_oxcl(Fixture::new("kernels", &format!("{text}\nuse oxcl::prelude::*;"))))
    }

    /// Compiles the first instance of the first kernel.
    pub fn compile(&self) -> Result<pipeline::Compiled, Vec<Diagnostic>> {
        pipeline::compile(&self.cx, self.kernel()?, 0).map_err(|refusal| refusal.errors)
    }

    /// Takes it as far as a kernel can be refused.
    pub fn accept(&self) -> Result<Program, Vec<Diagnostic>> {
        pipeline::accept(&self.cx, self.kernel()?, 0).map_err(|refusal| refusal.errors)
    }

    /// The first kernel, or else why the crate's root cannot be read.
    pub fn kernel(&self) -> Result<DefId, Vec<Diagnostic>> {
        let failure = || self.cx.names().impls(CrateId::OWN, None).err().into_iter().collect();
        self.kernels.first().copied().ok_or_else(failure)
    }

    pub fn line(&self, span: Span) -> u32 {
        self.cx.names().sources.location(span).line
    }
}

/// The bits of the constant `ANSWER` at a crate's root. Nothing is read but what that needs.
pub fn answer(source: Fixture) -> Result<u128, Diagnostic> {
    let names = Names::new(Rc::new(source));
    let (cx, root) = (lower::context(names), names.krate(CrateId::OWN).root);
    match names.member(root, Ident { name: "ANSWER", span: Span::CORE }, Namespace::Value, Some(root))? {
        Some(Resolution::Item(def)) => cx.const_value(def, Vec::new(), &cx.declaration(def)?.ty),
        _ => Err(Diagnostic::new(Topic::Mistake, Span::CORE, "the crate has no `ANSWER`")),
    }
}

/// A file on the disk, with the real `oxcl` and the compiler's own `rayon` as dependencies. `oxcl` is the path of that crate's root.
pub fn beside_oxcl(file: &Path, oxcl: &Path) -> Fixture {
    let oxcl = Fixture::on_disk("oxcl", oxcl).cfg("feature", Some("algorithms"));
    Fixture::on_disk("kernels", file)
        .dependency("oxcl", Rc::new(oxcl))
        .dependency("rayon", Rc::new(Fixture::new("rayon", "")))
}

/// Gives a crate the built-in part of `oxcl` as a dependency.
pub fn with_oxcl(source: Fixture) -> Fixture {
    source.dependency("oxcl", Rc::new(Fixture::new("oxcl", OXCL)))
}
