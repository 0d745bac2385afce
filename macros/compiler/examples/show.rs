//! Compiles the kernels and the parallel functions of a file without rustc, and prints one stage of the result.
//!
//! `cargo run -p oxcl-compiler --example show -- FILE.rs [lowered|ir|c|fast|partial|coarse|checks]`

use std::process::ExitCode;

use oxcl_compiler::ast::DefId;
use oxcl_compiler::diagnostic::Diagnostic;
use oxcl_compiler::pipeline::{self, Compiled};
use oxcl_compiler::standalone::{Standalone, beside_oxcl};
use oxcl_compiler::types::Context;
use oxcl_compiler::{lower, parallel};

fn main() -> ExitCode {
    let mut args = std::env::args().skip(1);
    let (file, stage) = (args.next().expect("a file to compile"), args.next().unwrap_or("c".into()));
    let runtime = concat!(env!("CARGO_MANIFEST_DIR"), "/../../runtime/src/lib.rs");
    let read = Standalone::new(beside_oxcl(file.as_ref(), runtime.as_ref()));
    let shown = read.kernels.iter().map(|&kernel| show(&read.cx, kernel, &stage));
    let shown = shown.chain(read.parallel.iter().map(|&function| show_parallel(&read.cx, function, &stage)));
    let errors: Vec<_> = shown.chain([read.kernel().map(drop)]).filter_map(Result::err).flatten().collect();
    errors.iter().for_each(|error| report(error, &read.cx));
    if errors.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn show(cx: &Context, kernel: DefId, stage: &str) -> Result<(), Vec<Diagnostic>> {
    match stage {
        "lowered" => println!("{}", lower::kernel(cx, kernel, 0, &mut lower::Calls::default())?),
        "ir" => println!("{}", pipeline::accept(cx, kernel, 0).map_err(|refusal| refusal.errors)?),
        _ => show_output(cx, pipeline::compile(cx, kernel, 0).map_err(|refusal| refusal.errors)?, stage),
    }
    Ok(())
}

fn show_parallel(cx: &Context, function: DefId, stage: &str) -> Result<(), Vec<Diagnostic>> {
    let instances = parallel::signature(cx, function).map_err(|error| vec![error])?.instances;
    let plan = parallel::plan(cx, function, &instances).map_err(|error| vec![error])?;
    let kernels = pipeline::assemble(cx, &instances[0], &plan).map_err(|refusal| refusal.errors)?;
    kernels.into_iter().flatten().for_each(|(compiled, _)| show_output(cx, compiled, stage));
    Ok(())
}

fn show_output(cx: &Context, compiled: Compiled, stage: &str) {
    match stage {
        "lowered" | "ir" => println!("{}", compiled.program),
        "c" => println!("{}", compiled.c.checked.source),
        "fast" => compiled.c.fast.iter().for_each(|text| println!("{}", text.source)),
        "partial" => compiled.c.partial.iter().for_each(|text| println!("{}", text.source)),
        "coarse" => compiled.c.coarse.iter().for_each(|coarse| println!("{}", coarse.text.source)),
        "checks" => {
            println!("{}: a proof of {} bytes", compiled.c.entry, compiled.proof.map_or(0, |proof| proof.len()));
            for check in compiled.checks.iter().filter(|check| check.claims == u64::MAX) {
                let start = cx.names().sources.location(check.span);
                println!("    {}:{} stays: {}", start.line, start.column, check.why);
            }
        }
        _ => panic!("there is no stage `{stage}`"),
    }
}

fn report(error: &Diagnostic, cx: &Context) {
    let place = |span| cx.names().sources.location(span);
    eprintln!("{}: error ({:?}): {}", place(error.span), error.topic, error.message);
    if let Some(help) = &error.help {
        eprintln!("    help: {help}");
    }
    for (span, note) in &error.notes {
        eprintln!("{}: note: {note}", place(*span));
    }
}
