//! Mutates the tokens of valid kernels. The compiler must give an error or C that clang accepts, and never panic or loop.
//!
//! `OXCL_FUZZ=1000..5000` runs those cases.

mod mutate;

use std::io::Write;
use std::panic::catch_unwind;
use std::path::Path;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use oxcl_compiler::span::CrateId;
use oxcl_compiler::standalone::Standalone;
use oxcl_compiler::{host, ir, pipeline};

const SEEDS: [&str; 8] = [
    include_str!("seeds/closures.rs"),
    include_str!("seeds/control.rs"),
    include_str!("seeds/data.rs"),
    include_str!("seeds/groups.rs"),
    include_str!("seeds/names.rs"),
    include_str!("seeds/numbers.rs"),
    include_str!("seeds/references.rs"),
    include_str!("seeds/traits.rs"),
];

/// Far longer than any case takes, however busy the machine is.
const ENDLESS: Duration = Duration::from_secs(120);

/// Every text of every kernel. `None` if there is an error.
fn compile(text: &str) -> Option<Vec<String>> {
    let Standalone { cx, kernels, .. } = Standalone::of_text(text);
    let items = cx.names().all_items(CrateId::OWN);
    if kernels.is_empty() || items.iter().any(|def| pipeline::check_item(&cx, def.id).is_some()) {
        return None;
    }
    let mut texts = Vec::new();
    for kernel in kernels {
        let compiled = pipeline::compile(&cx, kernel, 0).ok()?;
        ir::verify(&compiled.program).unwrap();
        let for_the_host = host::emit(
            &compiled.program,
            &mut host::Context {
                sources: &cx.names().sources,
                token: &|_| None,
                anchor: proc_macro2::Span::call_site(),
                runtime: quote::quote!(oxcl),
                site: &mut |_, _| 0,
                spliced: &|_| quote::quote!(b""),
            },
        );
        syn::parse2::<syn::Expr>(for_the_host).expect("the host's code is Rust");
        let c = compiled.c;
        texts.extend([Some(c.checked), c.fast].into_iter().flatten().map(|text| text.source.to_string()));
    }
    Some(texts)
}

fn case(number: u64) -> String {
    mutate::mutated(SEEDS[number as usize % SEEDS.len()], number)
}

#[test]
fn the_seeds_compile() {
    for seed in SEEDS {
        assert!(compile(seed).is_some_and(|texts| !texts.is_empty()), "{seed}");
    }
}

#[test]
fn invalid_rust_that_would_give_ill_typed_code_is_refused() {
    let bodies = [
        "*y = (1.5 << 2) as u32;",
        "*y = !(*y as f32) as u32;",
        "*y = (true + false) as u32;",
        "trait T { fn f(&self) -> u32; } impl T for u32 { fn f(self) -> u32 { self } } *y = (*y).f();",
    ];
    for body in bodies {
        assert_eq!(compile(&format!("#[kernel] fn k(#[each] y: &mut u32) {{ {body} }}")), None, "{body}");
    }
}

#[test]
fn mutants_give_an_error_or_valid_c() {
    let cases = crate::fuzz_cases(0..240);
    let (first, count) = (cases.start, cases.end - cases.start);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutants-{first}"));
    _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    let keep = |number: u64| std::fs::write(folder.join(format!("{number}.rs")), case(number)).unwrap();

    let (results, received) = mpsc::channel();
    let work =
        move || (first..first + count).try_for_each(|number| results.send(catch_unwind(|| compile(&case(number)))));
    std::thread::Builder::new().stack_size(8 << 20).spawn(work).unwrap();
    let (mut crashes, mut files, mut accepted) = (Vec::new(), Vec::new(), 0);
    for number in cases {
        let Ok(result) = received.recv_timeout(ENDLESS) else {
            keep(number);
            panic!("case {number} does not end: see {}", folder.display());
        };
        match result {
            Ok(None) => continue,
            Ok(Some(texts)) => {
                accepted += 1;
                for (at, text) in texts.iter().enumerate() {
                    files.push(format!("{number}-{at}.cl"));
                    std::fs::write(folder.join(&files[files.len() - 1]), text).unwrap();
                }
            }
            Err(_) => crashes.push(number),
        }
        keep(number);
    }
    let rejected = rejected_by_clang(&folder, &files);
    assert!(crashes.is_empty() && rejected.is_empty(), "in {}: crashes {crashes:?}\n{rejected}", folder.display());
    assert!(accepted >= count / 20, "only {accepted} of {count} mutants reach the emitter");
    println!("{accepted} of {count} mutants compiled");
}

fn rejected_by_clang(folder: &Path, files: &[String]) -> String {
    let options = ["--target=spir64", "-x", "cl", "-cl-std=CL1.2", "-fsyntax-only", "-w"];
    match Command::new("clang").current_dir(folder).args(options).args(files).output() {
        Ok(output) => String::from_utf8_lossy(&output.stderr).into(),
        Err(error) => {
            assert!(std::env::var_os("OXCL_TEST_EVERYTHING").is_none(), "cannot run clang: {error}");
            // `eprintln!` would be captured.
            _ = writeln!(std::io::stderr(), "NOT RUN: the check of the mutants' C (no clang: {error})");
            String::new()
        }
    }
}
