//! The OpenCL C of every example and of the library, which is kept in `kernels-generated/` to be read and reviewed.

use std::path::{Path, PathBuf};
use std::process::Command;

use oxcl_compiler::pipeline;
use oxcl_compiler::standalone::{Standalone, beside_oxcl};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is in the workspace")
}

fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(root().join(folder)).expect("the folder exists");
    let paths = entries.map(|entry| entry.expect("the folder can be read").path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

fn assert_reviewed(name: &str, text: String) {
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(root().join("kernels-generated"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_binary_snapshot!(format!("{name}.cl").as_str(), text.into_bytes()));
}

#[test]
fn the_library_compiles_to_the_reviewed_c() {
    let texts = oxcl::algorithms::__private::SOURCES.concat();
    for (kernel, source) in texts.into_iter().filter(|(_, source)| !source.is_empty()) {
        assert_reviewed(&format!("algorithms-{kernel}"), source.into());
    }
}

#[test]
fn examples_compile_to_the_reviewed_c() {
    for path in ["examples", "examples/pictures"].into_iter().flat_map(|folder| files_in(folder, "rs")) {
        let example = path.file_stem().expect("a file has a name").display();
        let Standalone { cx, kernels, .. } = Standalone::new(beside_oxcl(&path, &root().join("runtime/src/lib.rs")));
        // The library's own snapshots show the kernels that its macros write.
        for kernel in kernels.into_iter().filter(|&kernel| !cx.item(kernel).name.starts_with("__oxcl_")) {
            let item = cx.item(kernel);
            let compiled =
                pipeline::compile(&cx, kernel, 0).unwrap_or_else(|refusal| panic!("{example}: {:?}", refusal.errors));
            let name = format!("{example}-{}", item.name);
            assert_reviewed(&name, compiled.c.checked.source.to_string());
            if let Some(fast) = compiled.c.fast {
                assert_reviewed(&format!("{name}-fast"), fast.source.to_string());
            }
            if let Some(partial) = compiled.c.partial {
                assert_reviewed(&format!("{name}-partial"), partial.source.to_string());
            }
            // Much of a coarse text is the same for every kernel, so two show enough.
            if let Some(coarse) = compiled.c.coarse.filter(|_| ["saxpy-saxpy", "filter-convolve"].contains(&&*name)) {
                assert_reviewed(&format!("{name}-coarse"), coarse.text.source.to_string());
            }
        }
    }
}

#[test]
fn clang_accepts_the_snapshots() {
    let files = files_in("kernels-generated", "cl");
    assert!(!files.is_empty());
    for target in ["--target=spir", "--target=spir64"] {
        let options = [target, "-x", "cl", "-cl-std=CL1.2", "-fsyntax-only", "-Wall", "-Werror", "-DOXCL_UNPROVED=1"];
        match Command::new("clang").args(options).args(["-DOXCL_ITEMS=4", "-DOXCL_AXIS=0"]).args(&files).output() {
            Ok(output) => assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr)),
            Err(error) => return oxcl_tests::not_run("the check of the generated C", &format!("no clang: {error}")),
        }
    }
}
