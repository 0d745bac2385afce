//! The compiler's own `core` is never seen by rustc, so these tests are what reads all of it.

use std::path::Path;

use oxcl_compiler::ast::{Const, ConstValue, DefId, Function, ItemId, ItemKind};
use oxcl_compiler::span::Span;
use oxcl_compiler::syntax::core;

fn files_under(folder: &Path, prefix: &str, found: &mut Vec<String>) {
    for entry in std::fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = format!("{prefix}{}", path.file_stem().unwrap().to_str().unwrap());
        if path.is_dir() { files_under(&path, &format!("{name}/"), found) } else { found.push(name) }
    }
}

#[test]
fn every_file_is_loaded() {
    let mut on_disk = Vec::new();
    files_under(&Path::new(env!("CARGO_MANIFEST_DIR")).join("core"), "", &mut on_disk);
    on_disk.sort();
    let mut listed: Vec<&str> = core::FILES.iter().map(|(name, _)| *name).collect();
    listed.sort_unstable();
    assert_eq!(listed, on_disk);
}

#[test]
fn every_body_reads_and_has_no_place() {
    for (_, item) in core::get().unit.items.iter() {
        assert_eq!(item.span, Span::CORE);
        if let ItemKind::Function(Function { body: Some(code), .. })
        | ItemKind::Const(Const { value: ConstValue::Code(code), .. }) = &item.kind
        {
            assert!(code.exprs.values().all(|expr| expr.span == Span::CORE), "{}", item.name);
        }
    }
}

#[test]
fn every_item_has_its_types() {
    let (cx, core) = (oxcl_compiler::lower::context(&[]), core::get());
    let place = |item: ItemId| {
        let subject = cx.parent(DefId::core(item)).and_then(|parent| cx.declaration(parent).ok());
        let subject = subject.map(|parent| cx.show(&parent.ty, DefId::core(item))).unwrap_or_default();
        format!("{subject}::{}", core.unit.items[item].name)
    };
    let failure = |(item, _)| Some(format!("{}: {}", place(item), cx.check_item(DefId::core(item)).err()?.message));
    let failures: Vec<_> = core.unit.items.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_bare_name_leads_to_its_paths_in_std() {
    assert_eq!(core::get().paths_in_std("take"), ["std::mem::take"]);
    assert_eq!(core::get().paths_in_std("repeat"), ["std::array::repeat", "std::iter::repeat"]);
    for not_of_std in ["barrier", "Number", "Calling", "mine"] {
        assert!(core::get().paths_in_std(not_of_std).is_empty(), "{not_of_std}");
    }
}
