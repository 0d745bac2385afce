//! Reading one item: the paths of its imports, its tokens, and the limits on nesting.

use oxcl_compiler::ast::{Const, ConstValue, ItemKind};
use oxcl_compiler::diagnostic::Topic;
use oxcl_compiler::span::Spans;
use oxcl_compiler::syntax::{self, Parsed, Role};
use oxcl_compiler::{lower, pipeline};
use quote::quote;

fn parse(item: &str) -> Parsed {
    let parsed = syntax::parse(Role::Device, item.parse().unwrap(), &mut Spans::default());
    assert!(parsed.errors.is_empty(), "{item}: {:?}", parsed.errors);
    parsed
}

fn imports(item: &str) -> Vec<String> {
    parse(item).imports.values().map(|path| path.to_string().replace(' ', "")).collect()
}

#[test]
fn imports_are_valid_where_the_unit_stands() {
    let cases: &[(&str, &[&str])] = &[
        (
            "fn f() { g(); self::g(); super::m::g(); crate::T::new(); ::dep::K; }",
            &["g", "self::g", "super::m::g", "crate::T", "::dep::K"],
        ),
        (
            "mod m { fn f() { super::g(); super::super::h(); dep::k(); super::m::f(); } }",
            &["self::g", "super::h", "dep::k"],
        ),
        ("mod m { mod n { fn f() { super::g(); super::super::h(); } } fn g() {} }", &["self::h"]),
        ("mod m { use super::*; fn f() { g(); other::h(); } }", &["self::g", "other::h"]),
        ("fn f() { use a::{b::{self, c as d}}; d(); b::e(); }", &["a::b::c", "a::b::e"]),
        ("fn f() { use blur::blur; blur(); blur::other(); }", &["blur::blur", "blur::other"]),
        ("fn f() { use Way::*; let _ = (North, LIMIT); }", &["Way", "LIMIT"]),
        ("fn f(_: Id) { use Way::*; let _: Pair = Pair { id: Id(1) }; }", &["Id", "Pair", "Id"]),
        ("fn f() { use ext::Bits as _; }", &["ext::Bits"]),
        ("mod m { use crate::{Log, Pod}; #[derive(Pod)] struct S; #[host] fn f(_: Log) {} }", &[]),
        ("fn f(x: u32) { let N = x; match x { K => {} k => {} } }", &["K"]),
        ("fn f() { oxcl::random::next(); oxcl::group::sum(1); ::oxcl::prelude::barrier(); }", &["oxcl::random::next"]),
        (
            "fn f() { mem::swap(a, b); mem::mine(); self::PI; PI; f32::consts::E; }",
            &["a", "b", "mem::mine", "self::PI"],
        ),
        ("mod a { pub use b::*; mod b { pub use super::*; } fn f() { crate::g() } }", &["crate::g"]),
    ];
    for (item, expected) in cases {
        assert_eq!(imports(item), *expected, "{item}");
    }
}

#[test]
fn a_table_of_numbers_that_outside_code_computes_is_spliced() {
    let is_spliced = |item: &str| {
        let parsed = parse(item);
        matches!(
            parsed.unit.items[parsed.root.unwrap()].kind,
            ItemKind::Const(Const { value: ConstValue::Spliced, .. })
        )
    };
    assert!(is_spliced("const T: [[u8; 2]; 3] = table();"));
    assert!(is_spliced("static T: [u8; 3] = *include_bytes!(\"t\");"));
    assert!(!is_spliced("const T: [u8; 2] = [FIRST, u8::pow(2, 3)];"));
    assert!(!is_spliced("const T: [Point; 2] = table();"));
    assert_eq!(imports("const T: [u8; LEN] = table(SEED);"), ["LEN"]);
}

#[test]
fn cleaning_leaves_a_nested_kernel_its_marks() {
    let marked = quote! {
        mod m {
            #[host] fn f() { #[local] let h: [u8; 2]; #[private] let x; }
            #[kernel] fn k(#[each] y: &u8) { #[local] let t = 0; }
        }
    };
    let cleaned = quote! {
        mod m {
            fn f() { let h: [u8; 2] = oxcl::__private::uninit(); let x; }
            #[kernel] fn k(#[each] y: &u8) { #[local] let t = 0; }
        }
    };
    assert_eq!(syntax::clean(marked, &quote!(oxcl)).to_string(), cleaned.to_string());
}

/// Compiles a kernel with each body, on a stack as big as rustc's.
fn assert_errors(bodies: Vec<String>, expected: &'static [Topic]) {
    let work = move || {
        for body in bodies {
            let text = format!("#[kernel] fn k(x: u32, v: &[u32], #[each] y: &mut u32) {{ {body} }}");
            let compiled = syntax::load(&text, &mut Spans::default())
                .and_then(|loaded| pipeline::compile(&lower::context(&loaded.units), loaded.kernels[0], 0));
            let topics: Vec<Topic> = compiled.err().unwrap_or_default().iter().map(|error| error.topic).collect();
            assert_eq!(topics, expected, "{body:.80}");
        }
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(work).unwrap().join().unwrap();
}

/// Bodies that nest `n` deep.
fn nested(n: usize) -> [String; 9] {
    let around = |open: &str, inner: &str, close: &str| format!("{}{inner}{}", open.repeat(n), close.repeat(n));
    [
        format!("*y = {};", around("(", "x", " + 1)")),
        format!("*y = {};", around("{", "x", "}")),
        format!("*y = {};", around("!", "x", "")),
        format!("*y = {};", around("v[", "0", "] as usize") + " as u32"),
        format!("let _: {} = None;", around("Option<", "u32", ">")),
        format!("let _: Option<{}> = None;", around("& ", "u32", "")),
        format!("let _ = {};", around("|| ", "x", "")),
        format!("let {} = x;", around("(", "_", ")")),
        around("return ", "", ""),
    ]
}

/// Bodies with a chain of `n` links.
fn chained(n: usize) -> [String; 5] {
    let links = |link: fn(usize) -> String| (0..n).map(link).collect::<String>();
    [
        format!("*y = x{};", links(|at| format!(" + v[{at}] * *y"))),
        format!("*y = x{};", links(|at| format!(".rotate_left({at})"))),
        format!("*y = {} {{ 0 }};", links(|at| format!("if x < v[{at}] {{ {at} }} else "))),
        format!("if x > 0{} {{ *y = 1 }}", links(|at| format!(" && v[{at}] < x"))),
        format!("*y = x{};", links(|_| " as u32".into())),
    ]
}

#[test]
fn code_within_the_limits_compiles() {
    assert_errors(nested(88).into_iter().chain(chained(490)).collect(), &[]);
}

#[test]
fn code_past_the_limits_is_refused() {
    let unparsable =
        ["x = ", "a @ ", "if ", "match ", "-|a, b| ", "A<B, ", "fn() -> ", ".. ", "&'a "].map(|open| open.repeat(5000));
    let long_path = format!("use {}b;", "a::".repeat(5000));
    assert_errors(
        nested(100).into_iter().chain(chained(600)).chain(chained(5000)).chain(unparsable).chain([long_path]).collect(),
        &[Topic::Limit],
    );
}
