//! Compiles the marked items of a file without rustc, and prints one stage of the result.
//!
//! `cargo run -p oxcl-compiler --example show -- FILE.rs [STAGE]`

use std::process::ExitCode;

use oxcl_compiler::diagnostic::Diagnostic;
use oxcl_compiler::span::{Span, Spans};
use oxcl_compiler::syntax;

fn main() -> ExitCode {
    let Some(file) = std::env::args().nth(1) else { return ExitCode::FAILURE };
    let text = std::fs::read_to_string(&file).unwrap();
    let mut spans = Spans::default();
    match syntax::load(&text, &mut spans) {
        Ok(loaded) => {
            let cx = oxcl_compiler::lower::context(&loaded.units);
            for &kernel in &loaded.kernels {
                match oxcl_compiler::lower::kernel(&cx, kernel, 0) {
                    Ok(program) => println!("{program}\n{:?}", oxcl_compiler::ir::verify(&program)),
                    Err(errors) => errors.iter().for_each(|error| report(error, &file, &spans)),
                }
            }
        }
        Err(errors) => {
            errors.iter().for_each(|error| report(error, &file, &spans));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

fn report(error: &Diagnostic, file: &str, spans: &Spans) {
    let place = |span: Span| {
        let start = spans.first(span).start();
        format!("{file}:{}:{}", start.line, start.column + 1)
    };
    eprintln!("{}: error ({:?}): {}", place(error.span), error.topic, error.message);
    if let Some(help) = &error.help {
        eprintln!("    help: {help}");
    }
    for (span, note) in &error.notes {
        eprintln!("{}: note: {note}", place(*span));
    }
}
