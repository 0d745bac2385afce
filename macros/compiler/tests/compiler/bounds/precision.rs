//! The idioms whose checks go, outright or at launch, and those whose checks must stay.

use oxcl_compiler::ir::{self, Ty};

use super::{Argument, Kernel, Launch};

const HELPERS: &str = "
    use oxcl::prelude::*;
    #[device] const NEAR: [i32; 3] = [-1, 0, 1];
    #[device] struct Grid<'a> { cells: &'a [u32], width: usize }
    #[device] fn cell(grid: &Grid, x: usize, y: usize) -> u32 { assert!(x < grid.width); grid.cells[y * grid.width + x] }
    #[device] fn total(of: &[u32]) -> u32 { let mut s = 0; for k in 0..of.len() { s += of[k]; } s }
    #[device] #[repr(C)] #[derive(Clone, Copy)] struct Shape { tag: u8, width: u32 }";

/// The body sees an item `(x, y)`, and adds to `s`.
fn kernel(body: &str) -> Kernel {
    let helpers = HELPERS.replace('\n', " ");
    let parameters = "a: &[u32], b: &[u32], w: usize, h: usize, shape: Shape, on: bool, out: &mut [u32]";
    let start = "let (x, y) = (global_id(0), global_id(1)); let mut s = 0u32; let t = [a.len() as u32; 16];";
    Kernel::new(&format!(
        "{helpers} #[kernel] fn k({parameters}) {{ {start}\n{body}\nif let Some(o) = out.get_mut(x) {{ *o = s; }} }}"
    ))
}

/// 20 × 10 items in groups of 8 × 2, with `w` and `h` to match, and an empty `b`.
fn launch(length: u64) -> Launch {
    let value = |bytes: &[u8]| Argument::Value(bytes.into());
    let (w, h, shape) = (value(&20u64.to_le_bytes()), value(&10u64.to_le_bytes()), value(&[9, 9, 9, 9, 20, 0, 0, 0]));
    let arguments = vec![Argument::Slice(length), Argument::Slice(0), w, h, shape, value(&[0]), Argument::Slice(20)];
    Launch { offset: [0; 3], size: [20, 10, 1], local: [8, 2, 1], padded: false, arguments }
}

/// The line of each check that a launch runs, and why.
fn remaining(kernel: &Kernel, launch: &Launch) -> Vec<(usize, &'static str)> {
    let unproved = kernel.unproved(launch);
    let is_live = |claims| unproved.is_none_or(|unproved| claims == u64::MAX || claims & unproved != 0);
    let live = kernel.output.checks.iter().filter(|check| is_live(check.claims));
    live.map(|check| (kernel.read.line(check.span) as usize, check.why)).collect()
}

#[test]
fn these_need_no_check_in_any_launch() {
    let bodies = [
        "for k in 0..a.len() { s += a[k]; }",
        "for k in (0..a.len()).rev() { s += a[k]; }",
        "for k in (x..a.len()).step_by(4) { s += a[k]; }",
        "for k in 1..a.len() { s += a[k] - a[k - 1]; }",
        "for k in 0..a.len() { s += a[a.len() - 1 - k]; }",
        "for k in 0..a.len().min(b.len()) { s += a[k] * b[k]; }",
        "for k in 0..a.len() / 4 { s += a[4 * k] + a[4 * k + 3]; }",
        "for i in 0..a.len() { for j in 0..a.len() - i { s += a[i + j]; } }",
        "for i in 0..a.len() { for j in i..a.len() { s += a[j - i]; } }",
        "for (k, e) in a.iter().enumerate() { s += e + a[k]; }",
        "for c in a.chunks_exact(4) { s += c[0] + c[3]; }",
        "for c in a.windows(3) { s += c[0] + c[2]; }",
        "if w <= a.len() { for k in 0..w { s += a[k]; } }",
        "if a.len() == b.len() { for k in 0..a.len() { s += b[k]; } }",
        "if x >= a.len() { return; } s += a[x] + a[x / 2] + a[x & w];",
        "if x + 1 < a.len() { s += a[x] + a[x + 1]; }",
        "if x > 0 && x <= a.len() { s += a[x - 1]; }",
        "if !a.is_empty() { s += a[x % a.len()] + a[x.min(a.len() - 1)] + a[0]; }",
        "s += t[x & 15] + t[x % 16] + t[x.min(15)] + t[(x as u8 >> 4) as usize];",
        "if x < b.len() && (b[x] as usize) < a.len() { s += a[b[x] as usize]; }",
        "if x < a.len() { let rest = &a[x..]; s += rest[0]; for k in 0..rest.len() { s += a[x + k]; } }",
        "let mut k = x; while k < a.len() { s += a[k]; k += global_size(0); }",
        "let mut d = 8; while d > 0 { if x < d { s += t[x + d]; } d /= 2; }",
        "let mut n = 0; for k in 0..16 { if t[k] > 3 { s += t[n]; n += 1; } }",
        "for d in NEAR { s += t[(d + 1) as usize]; }",
        "if w != 0 { s += (x / w + x % w) as u32; }",
        "s += total(a);",
    ];
    let kept: Vec<_> = bodies.into_iter().filter(|body| !kernel(body).output.checks.is_empty()).collect();
    assert_eq!(kept, [""; 0]);
}

#[test]
fn these_need_none_in_a_launch_that_just_fits_and_one_in_a_launch_that_just_fails() {
    let cases = [
        (20, "s += a[x];"),
        (200, "s += a[y * w + x];"),
        (200, "s += a[(y as u32 * shape.width + x as u32) as usize];"),
        (200, "for k in 0..h { s += a[k * w + x]; }"),
        (200, "let mut at = x; for _ in 0..h { s += a[at]; at += w; }"),
        (200, "let row = &a[y * w..(y + 1) * w]; for k in 0..w { s += row[k]; }"),
        (200, "let row = &a[y * w..][..w]; s += row[x];"),
        (200, "s += cell(&Grid { cells: a, width: w }, x, y);"),
        (
            199,
            "let i = y * w + x; if x > 0 && x < w - 1 && y > 0 && y < h - 1 { s += a[i - w] + a[i + w] + a[i - 1]; }",
        ),
        (
            199,
            "if x == 0 || y == 0 || x == w - 1 || y == h - 1 { return; } s += a[(y + 1) * w + x] + a[(y - 1) * w + x - 1];",
        ),
        (200, "if x + 1 < w { s += a[y * w + x + 1]; }"),
        (200, "let left = if x > 0 { x - 1 } else { w - 1 }; s += a[y * w + left];"),
        (200, "s += a[(y + h - 1) % h * w + (x + 1) % w];"),
        (200, "for d in NEAR { let u = (x as i32 + d).clamp(0, w as i32 - 1); s += a[y * w + u as usize]; }"),
        (
            200,
            "for d in -1..=1 { let v = y as isize + d; if v >= 0 && v < h as isize { s += a[v as usize * w + x]; } }",
        ),
        (200, "for d in -1..=1 { let v = y.wrapping_add_signed(d); if v < h { s += a[v * w + x]; } }"),
        (200, "let mut k = x; while k < w * h { s += a[k]; k += global_size(0); }"),
        (200, "for k in (x..w * h).step_by(global_size(0)) { s += a[k]; }"),
        (20, "for i in 0..w { for j in 0..w - i { s += a[i + j]; } }"),
        (20, "let mut j = x; while j > 0 { s += a[j] + a[j - 1]; j -= 1; }"),
        (
            20,
            "let (mut lo, mut hi) = (0, w); while lo < hi { let mid = (lo + hi) / 2; if a[mid] < 7 { lo = mid + 1 } else { hi = mid } }",
        ),
        (20, "let mut d = 1; while d < w { if x >= d { s += a[x - d] + a[x] + (x / d) as u32; } d *= 2; }"),
        (20, "for k in x * 4..(x * 4 + 4).min(w) { s += a[k] + t[k - x * 4]; }"),
        (20, "s += a[x / h * h + x % h];"),
        (20, "s += a[x]; if on { s += b[x]; }"),
        (20, "assert!(w <= a.len()); assert_eq!(w % 2, 0); if w < h { unreachable!() }"),
        (24, "s += a[group_id(0) * local_size(0) + local_id(0)];"),
        (20, "s += a[x.wrapping_mul(0x9e37_79b9_7f4a_7c15) % w];"),
    ];
    let wrong: Vec<_> = (cases.into_iter())
        .filter(|&(length, body)| {
            let kernel = kernel(body);
            !remaining(&kernel, &launch(length)).is_empty() || remaining(&kernel, &launch(length - 1)).is_empty()
        })
        .collect();
    assert_eq!(wrong, []);
}

#[test]
fn a_check_that_stays_says_why_and_costs_the_others_nothing() {
    let kernel = kernel(
        "s += a[x];
        s += a[a[x] as usize];
        s += a[(x as f32).sqrt() as usize];
        if a[y] == 7 { s += a[x + 1]; }
        let mut k = x; while k != 1 { s += a[k]; k = if k % 2 == 0 { k / 2 } else { 3 * k + 1 }; }",
    );
    let [memory, float, unproved, (5 | 6, _)] = remaining(&kernel, &launch(20))[..] else {
        panic!("{:?}", remaining(&kernel, &launch(20)))
    };
    assert_eq!(memory, (3, "it depends on a value that is read from memory"));
    assert_eq!(float, (4, "it depends on a float or another value with no known range"));
    assert_eq!(unproved, (5, "the sizes and arguments of this launch do not rule it out"));
}

#[test]
fn padding_items_are_counted_unless_in_range_leaves_them_out() {
    let source = |body| format!("use oxcl::prelude::*; #[kernel] fn k(a: &mut [u32]) {{ barrier(); {body} }}");
    let launch = Launch { padded: true, arguments: vec![Argument::Slice(20)], ..launch(0) };
    assert_eq!(remaining(&Kernel::new(&source("if in_range() { a[global_id(0)] = 1; }")), &launch), []);
    assert_eq!(remaining(&Kernel::new(&source("if !in_range() { a[global_id(0)] = 1; }")), &launch).len(), 1);
    assert_eq!(remaining(&Kernel::new(&source("a[global_id(0)] = 1;")), &launch).len(), 1);
}

#[test]
fn the_fast_program_counts_in_32_bits_for_launches_that_fit_them() {
    let kernel =
        kernel("let mut j = x; while j < w { for k in 0..h { let at = k * w + j; s += a[at] * a[at]; } j += 3; }");
    let fast = &kernel.output.fast.as_ref().expect("there is a fast program").program;
    let entry = &fast.module.functions[fast.kernel.entry];
    ir::walk(&entry.body, &mut |stmt| {
        assert!(stmt.assigned().is_none_or(|var| entry.vars[var].ty != Ty::U64), "{fast}")
    });

    let largest = i32::MAX as u64 - 1;
    assert_eq!(kernel.unproved(&launch(largest)), Some(0));
    assert_eq!(kernel.unproved(&launch(largest + 1)), None);
    assert_eq!(kernel.unproved(&Launch { offset: [largest, 0, 0], ..launch(200) }), None);
}

/// The variables of the fast program that still have 64 bits.
fn long_variables(body: &str) -> Vec<String> {
    let fast = kernel(body).output.fast.expect("there is a fast program").program;
    let (entry, mut long) = (&fast.module.functions[fast.kernel.entry], Vec::new());
    ir::walk(&entry.body, &mut |stmt| {
        long.extend(stmt.assigned().map(|var| &entry.vars[var]).filter(|var| var.ty == Ty::U64))
    });
    long.into_iter().map(|var| var.name.to_string()).collect()
}

#[test]
fn the_top_of_a_stack_has_32_bits_and_only_its_pushes_are_checked() {
    let body = "let (mut stack, mut top) = (t, 1);
        while top > 0 {
            top -= 1;
            s += stack[top];
            if s % 3 == 0 { stack[top + 1] = s; top += 2; }
        }";
    assert_eq!(Vec::from_iter(remaining(&kernel(body), &launch(20)).into_iter().map(|check| check.0)), [6]);
    assert_eq!(long_variables(body), [""; 0]);
    let unbounded = "let mut top = 1usize; while top > 0 { top -= 1; s += 1; if s % 3 == 0 { top += 2; } } s += a[x];";
    assert!(long_variables(unbounded).contains(&"top".into()));
}

#[test]
fn the_best_index_of_a_search_has_32_bits_unless_it_may_start_larger() {
    let search = |first: &str| {
        long_variables(&format!(
            "let mut best = {first}; for k in 0..w {{ best = if a[k] > s {{ k }} else {{ best }}; s ^= a[k]; }} s += (best < x) as u32;"
        ))
    };
    assert_eq!(search("0"), [""; 0]);
    assert!(search("usize::MAX").contains(&"best".into()));
}

#[test]
fn a_helper_counts_the_elements_of_a_slice_in_32_bits() {
    let fast = kernel("s += total(a) + total(b);").output.fast.expect("there is a fast program").program;
    let mut counters = Vec::new();
    fast.walk(&mut |stmt| {
        if let ir::StmtKind::For(each) = &stmt.kind {
            counters.push(each.end.ty.clone());
        }
    });
    assert!(counters == [Ty::I32, Ty::I32], "{fast}");
}

#[test]
fn a_guard_holds_however_long_its_number_took_to_compute() {
    for steps in 0..45 {
        let body = format!("let mut i = x; {} if i < a.len() {{ s += a[i]; }}", "i ^= b.len() + 1; ".repeat(steps));
        assert!(kernel(&body).output.checks.is_empty(), "after {steps} steps");
    }
}

#[test]
fn a_large_seed_does_not_cost_the_proof() {
    let kernel = kernel("let z = h + x; s += a[x] + ((z ^ z >> 30) % 7) as u32 + (z < 5) as u32;");
    let mut launch = launch(20);
    launch.arguments[3] = Argument::Value(vec![0xee; 8]);
    assert_eq!(kernel.unproved(&launch), Some(0));
}
