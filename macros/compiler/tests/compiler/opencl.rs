//! What the C must and must not contain, where no result on a device would show the difference.

use oxcl_compiler::diagnostic::{Diagnostic, Topic};
use oxcl_compiler::opencl::Output;
use oxcl_compiler::standalone::Standalone;

fn compile(source: &str) -> Result<Output, Vec<Diagnostic>> {
    Ok(Standalone::of_text(source).compile()?.c)
}

fn c_of(source: &str) -> String {
    compile(source).expect("the kernel compiles").checked.source.to_string()
}

/// The kernel alone, without what it calls.
fn kernel_of(source: &str) -> String {
    let text = c_of(source);
    text[text.find("__kernel").expect("there is a kernel")..].into()
}

#[test]
fn a_reference_with_two_spaces_names_both_origins() {
    let helpers = "#[device] fn either<'a>(c: bool, a: &'a [u32], b: &'a [u32]) -> &'a [u32] { if c { a } else { b } }
        #[device] struct Holder<'a> { of: &'a [u32] }";
    for body in [
        "let p = if c { x } else { &own[..] }; *out = p[1];",
        "let mut p = x; for _ in 0..*out { *out += p[1]; p = &own; }",
        "*out = either(c, x, &own)[1];",
        "*out = [x, &own][c as usize][1];",
        "let mut h = Holder { of: x }; if c { h.of = &own } *out = h.of[1];",
    ] {
        let source = format!(
            "{helpers} #[kernel] fn k(c: bool, x: &[u32], #[each] out: &mut u32) {{ let own = [*out; 2]; {body} }}"
        );
        let errors = compile(&source).expect_err(body);
        let [error] = &errors[..] else { panic!("{body}: {errors:?}") };
        assert_eq!((error.topic, error.notes.len()), (Topic::TwoSpaces, 2), "{body}");
        let message = &error.message;
        assert!(message.contains("`x`, in global memory") && message.contains("`own`, in private memory"), "{message}");
    }
}

#[test]
fn a_broadcast_can_name_its_item_by_a_field_of_a_struct_that_holds_a_reference() {
    let c = c_of(
        "struct Pick<'a> { row: &'a [u32], at: usize }
        fn pick(x: &[u32], n: usize) -> Pick<'_> {
            let mut at = 0;
            for k in 0..n { at = (at * 31 + x[k] as usize) % 7; if at == 3 { at += x[k + 1] as usize % 2; } }
            Pick { row: x, at }
        }
        #[kernel] fn k(x: &[u32], n: usize, out: &mut [u32]) {
            let p = pick(x, n);
            out[global_id(0)] = group::broadcast(p.row[local_id(0)], p.at);
        }",
    );
    assert!(c.contains("__global const uint *start;") && c.contains("out[get_global_id(0)] = "), "{c}");
}

#[test]
fn a_helper_has_one_copy_for_each_combination_of_spaces() {
    let c = c_of(
        "#[device] fn total(values: &[u32]) -> u32 { values.iter().sum() }
        #[kernel] fn k(x: &[u32], y: &[u32], #[each] out: &mut u32) { *out = total(x) + total(y) + total(&[*out; 3]); }",
    );
    assert_eq!(
        (c.matches("static uint total_global(").count(), c.matches("static uint total_private(").count()),
        (1, 1)
    );
}

#[test]
fn only_racy_loads_that_steer_an_access_are_volatile() {
    for (body, count) in [
        ("out[i] = fixed[racy[i] as usize];", 1),
        ("out[i] = fixed[(racy[i] as usize).min(3)] + racy[i + 1];", 1),
        ("out[i] = 100 / racy[i];", 1),
        ("let pair = [racy[i], 0]; out[i] = fixed[pair[i % 2] as usize];", 1),
        ("out[i] = fixed[mixed(racy[i]) as usize];", 1),
        ("if i < racy[0] as usize { out[i] = 1 }", 1),
        ("out[i] = racy[fixed[i] as usize];", 0),
        ("out[i] += racy[i] * 2;", 0),
    ] {
        let c = kernel_of(&format!(
            "#[device] fn mixed(x: u32) -> u32 {{ (0..9).fold(x, |a, b| a * a ^ b) }}
            #[kernel] fn k(fixed: &[u32], racy: &mut [u32], out: &mut [u32]) {{ let i = global_id(0); {body} }}"
        ));
        assert_eq!(c.matches("volatile").count(), count, "{c}");
    }
}

#[test]
fn memory_that_items_share_across_a_barrier_is_never_restrict() {
    let restricted = |body: &str| {
        let c = kernel_of(&format!(
            "#[kernel] fn k(x: &[u32], y: &mut [u32], z: &[Atomic<u32>]) {{ let i = global_id(0); {} }}",
            body.replace('S', "y[i] += x[0] + z[0].fetch_add(1);")
        ));
        ["x", "y", "z"].map(|name| c.contains(&format!("restrict {name},")))
    };
    for body in ["S", "barrier(); S S", "S barrier();"] {
        assert_eq!(restricted(body), [true, true, false], "{body}");
    }
    for body in [
        "S barrier(); S",
        "for _ in 0..x.len() { S barrier(); }",
        "S if subgroup::any(i == 0) { S } barrier();",
        "let p = if i < 2 { &y[0] } else { &y[1] }; barrier(); z[0].store(*p); S",
    ] {
        assert_eq!(restricted(body), [true, false, false], "{body}");
    }
}

#[test]
fn faults_add_no_barrier_that_is_not_needed() {
    let barriers = |body: &str| {
        let source = format!("#[kernel] fn k(n: u32, x: &mut [u32]) {{ let i = global_id(0); {body} }}");
        kernel_of(&source).matches("barrier(").count()
    };
    assert_eq!(barriers("barrier(); x[i] = 1;"), 1);
    assert_eq!(barriers("barrier(); x[i] = 1; barrier(); x[i + 1] = 2; barrier();"), 3);
    assert_eq!(barriers("for _ in 0..n { x[i] += 1; barrier(); }"), 2, "one more, after the flags are cleared");
}

#[test]
fn local_arrays_share_only_if_their_lives_are_apart() {
    let bytes = |body: &str| {
        let source = format!(
            "#[kernel(local_size = 4)] fn k(n: u32, out: &[Atomic<u32>; 1]) {{
                let i = local_id(0);
                #[local] let mut a: [u32; 1000] = uninit();
                a[i] = n; barrier();
                {body}
            }}"
        );
        let b = "#[local] let mut b: [u32; 1000] = uninit(); b[i] = 2; barrier(); out[0].fetch_add(b[3 - i]);";
        compile(&source.replace('B', b)).expect("the kernel compiles").facts.local_bytes
    };
    assert_eq!(bytes("out[0].fetch_add(a[3 - i]); B"), 4000);
    assert_eq!(bytes("B out[0].fetch_add(a[3 - i]);"), 8000);
    assert_eq!(bytes("let p = if i < 2 { &a[0] } else { &a[1] }; B out[0].fetch_add(*p);"), 8000);
    assert_eq!(bytes("for _ in 0..n { out[0].fetch_add(a[3 - i]); barrier(); B barrier(); }"), 8000);
    // A number that goes to a function beside a pointer to a pointer takes no address with it.
    let call = "fn add(to: &&[Atomic<u32>; 1], x: u32) { for _ in 0..x { to[0].fetch_add(x); } }";
    assert_eq!(bytes(&format!("{call} add(&out, a[3 - i]); add(&out, a[i]); B")), 4000);
}

#[test]
fn only_light_independent_kernels_with_a_long_loop_over_a_buffer_walk_memory() {
    let walks = |body: &str| {
        let source = format!("#[kernel] fn k(n: usize, x: &[u32], out: &mut [u32]) {{ let i = global_id(0); {body} }}");
        compile(&source).expect("the kernel compiles").facts.walks_memory
    };
    assert!(walks("out[i] = x[i..i + n].iter().sum();"));
    assert!(walks("let mut at = i; while x[at] != 0 { at += 1 } out[i] = at as u32;"));
    assert!(!walks("out[i] = (0..4).map(|k| x[i + k]).sum();"));
    assert!(!walks("let seed = x[i]; out[i] = (0..n as u32).fold(seed, |a, b| a * a + b);"));
    assert!(!walks("out[i] = group::sum(x[i..i + n].iter().sum::<u32>());"));
    assert!(!walks("let mut seen = [0; 99]; for &v in x { seen[v as usize] += 1 } out[i] = seen[n];"));
}

#[test]
fn only_fast_math_loosens_floats() {
    let body = "fn k(x: f32, #[each] out: &mut f32) { *out = x * x + x.sqrt(); }";
    let (strict, fast) = (c_of(&format!("#[kernel] {body}")), c_of(&format!("#[kernel(fast_math)] {body}")));
    assert!(strict.contains("FP_CONTRACT OFF") && !strict.contains("native_"), "{strict}");
    assert!(fast.contains("FP_CONTRACT ON") && fast.contains("native_sqrt(x)"), "{fast}");
}

#[test]
fn a_loop_that_does_nothing_is_kept() {
    assert!(
        kernel_of("#[kernel] fn k(n: u32, #[each] out: &mut u32) { while n > 3 {} *out = n; }")
            .contains("oxcl_spin();")
    );
}

#[test]
fn a_loop_has_its_stride_and_an_endless_search_no_fault() {
    let c = kernel_of(
        "#[kernel] fn k(#[each] x: &mut u32) {
            for j in (0..32u32).step_by(8) { *x = *x * 3 + j; }
            *x = std::iter::repeat_with(|| { *x = *x * 5 + 1; *x }).find(|v| v % 7 == 0).unwrap();
        }",
    );
    assert!(c.contains("for (uint j = 0; j < 32; j += 8)") && !c.contains("fault"), "{c}");
}

#[test]
fn a_guarded_load_is_made_once_unless_memory_or_its_index_changes() {
    let loads = |between: &str| {
        let source = format!(
            "#[kernel] fn k(x: &mut [u32], mut at: usize, #[each] out: &mut u32) {{
                let first = if at < x.len() {{ x[at] }} else {{ 0 }};
                {between}
                *out = first * if at < x.len() {{ x[at] }} else {{ 0 }};
            }}"
        );
        kernel_of(&source).matches("x[at]").count()
    };
    assert_eq!(["", "at += 1;", "*out = first;", "if first > 9 { x.fill(0) }"].map(loads), [1, 2, 2, 2]);
}

#[test]
fn a_fault_leaves_nested_loops_one_by_one() {
    let exits = |body: &str| {
        let c = kernel_of(&format!("#[kernel] fn k(x: &[u32], #[each] out: &mut u32) {{ {body} }}"));
        c.lines().filter(|line| line.contains("failed") && line.contains("break;")).count()
    };
    assert_eq!(exits("while *out != 0 { *out = x[*out as usize]; }"), 0);
    assert_eq!(exits("for k in 0..9 { *out += k; while *out > 9 { *out = x[*out as usize]; } }"), 2);
}

#[test]
fn distant_loads_come_first_unless_an_iteration_may_change_them() {
    let ahead = |body: &str| {
        let source = format!(
            "#[kernel] fn k(x: &[f32], y: &mut [f32]) {{ for at in 0..4 {{ let i = global_id(0) + at * 64; {body} }} }}"
        );
        let c = compile(&source).unwrap().fast.expect("a text without checks").source.to_string();
        ["x_ahead", "y_ahead"].map(|name| c.contains(name))
    };
    assert_eq!(ahead("y[i] += x[i];"), [true, true]);
    assert_eq!(ahead("y[i + 64] = y[i] + x[i];"), [true, false]);
    assert_eq!(ahead("if x[i] > 0.0 { y[i] = 1.0 } y[i] += x[i];"), [true, false]);
    assert_eq!(ahead("y[i] = if at < global_id(1) { x[i] } else { 0.0 };"), [false, false]);
    assert_eq!(ahead("y[i] = x[global_id(0) + at];"), [false, false]);
    assert_eq!(ahead("y[i] += x[i]; y[0] = 1.0;"), [false, false]);
}

#[test]
fn a_long_run_of_distant_loads_comes_first_even_if_nothing_holds_it_back() {
    let is_ahead = |count: usize| {
        let source = format!(
            "#[kernel] fn k(x: &[f32], #[each] y: &mut f32) {{
                let mut sum = 0.0;
                for at in 0..{count} {{ sum += x[global_id(0) + at * 64]; }}
                *y = sum;
            }}"
        );
        compile(&source).unwrap().fast.expect("a text without checks").source.to_string().contains("x_ahead")
    };
    assert_eq!([4, 8, 16].map(is_ahead), [false, true, true]);
}

#[test]
fn a_deferred_check_leaves_the_group_open() {
    let source = "#[kernel] fn k(columns: &[u32], x: &[f32], #[each] y: &mut f32) {
        *y = columns.iter().fold(0.0, |sum, &column| sum + x[column as usize]);
    }";
    let output = compile(source).unwrap();
    assert!(output.fast.unwrap().source.to_string().contains("OXCL_SERIAL_ITEMS") && output.facts.suits_any_group);
}

#[test]
fn an_idle_loop_that_can_fault_spins_inside_another() {
    let c =
        kernel_of("#[kernel] fn k(a: u32, y: &mut [u32]) { for y in y { *y = 1; while a > 0 { assert!(a != 1); } } }");
    assert!(c.contains("oxcl_spin()"), "{c}");
}
