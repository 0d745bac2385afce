//! Small random kernels that are little but barriers, branches that the whole group takes, and branches that it does not.
//!
//! A CPU's driver cuts a kernel into loops at its barriers, and what it gets wrong depends on the exact shape of the paths
//! between them. Any other code in a kernel tends to hide that.

use super::kernel::Kernel;
use crate::generate::random::Random;

/// It has the signature of [`super::kernel::kernel`], and never slips.
pub fn kernel(name: &str, seed: u64) -> Kernel {
    let mut generator = Generator { random: Random::new(seed), jumps: vec!["return".into()], may_fault: false };
    // A check adds paths of its own.
    generator.may_fault = generator.random.percent(30);
    let (depth, at_least) = generator.random.pick(&[(1, 1), (1, 2), (2, 1), (2, 1), (3, 1)]);
    let (before, inner, after) = (generator.block(0, 0), generator.compound(depth), generator.block(1, at_least - 1));
    let source = format!(
        "#[kernel(padded)]
fn {name}(n: u32, x: &[u32], #[local] tile: &mut [u32], out: &mut [u32]) {{
    let (me, mut kept, turn) = (local_id(1) * local_size(0) + local_id(0), n, group_id(0) as u32);
    let own = &mut out[global_id(1) * global_size(0) + global_id(0)];
    {before} {inner} {after}
}}
"
    );
    Kernel { source, has_slipped: false }
}

struct Generator {
    random: Random,
    /// The jumps that can be made from here.
    jumps: Vec<String>,
    may_fault: bool,
}

impl Generator {
    /// There are few, so that a kernel often tests the same one twice. A driver knows `local_size` as it compiles.
    fn uniform(&mut self) -> &'static str {
        self.random.pick(&["n % 2 == 0", "n % 3 == 1", "n & 4 != 0", "n > 1", "turn % 2 == 1", "local_size(0) == 3"])
    }

    fn block(&mut self, depth: usize, at_least: usize) -> String {
        (0..at_least + self.random.below(3)).map(|_| self.stmt(depth) + "\n    ").collect()
    }

    fn stmt(&mut self, depth: usize) -> String {
        match self.random.below(if depth == 0 { 10 } else { 14 }) {
            0..=2 => "barrier();".into(),
            3 => "group::scatter(tile, tile.len() - 1 - me, *own); kept ^= tile[me];".into(),
            4..=9 => self.varying(),
            _ => self.compound(depth),
        }
    }

    fn varying(&mut self) -> String {
        let (k, uniform) = (self.random.below(12), self.uniform());
        let (mine, store) = (format!("(me + {k})"), format!("*own = mix(*own, kept + {k});"));
        match self.random.below(8) {
            0 => store,
            1 => format!("if {mine} % 3 == 0 {{ {store} }}"),
            2 => format!("if {mine} % 2 == 0 {{ {store} }} else {{ kept = mix(kept, {k}); }}"),
            3 => format!("if {mine} % 3 != 0 && {uniform} {{ {store} }}"),
            4 => format!("for i in x.iter().take({mine} % 4) {{ *own = mix(*own, *i); }}"),
            5 => format!("for i in x {{ if *i as usize == {mine} % 11 {{ {store} break; }} }}"),
            6 if self.may_fault => format!("assert!(n != 7 || {mine} % 13 != 5);"),
            _ => format!("if let Some(i) = x.get({mine}) {{ kept ^= i; if me % 2 == 0 {{ {store} }} }}"),
        }
    }

    fn compound(&mut self, depth: usize) -> String {
        let (uniform, label, form) = (self.uniform(), format!("'l{}", self.jumps.len()), self.random.below(12));
        let outer = self.jumps.len();
        self.jumps.extend((form >= 8).then(|| format!("break {label}")));
        self.jumps.extend((form >= 10).then(|| format!("continue {label}")));
        let [a, b, c] = [1, 1, 0].map(|at_least| self.block(depth - 1, at_least));
        let jump = self.jumps[self.random.below(self.jumps.len())].clone();
        self.jumps.truncate(outer);
        match form {
            0 => format!("if {uniform} {{ {a} }}"),
            1..=3 => format!("if {uniform} {{ {a} }} else {{ {b} }}"),
            4 => format!("match n % 3 {{ 0 => {{ {a} }} 1 => {{ {b} }} _ => {{ {c} }} }}"),
            5 | 6 => format!("if {uniform} {{ {c} {jump}; }}"),
            7 => format!("if {uniform} {{ {a} }} else {{ {c} {jump}; }}"),
            8 => format!("{label}: {{ if {uniform} {{ {a} {jump}; }} {b} }}"),
            9 => format!("let mut left = n % 3; {label}: loop {{ {c} if left == 0 {{ {a} break; }} left -= 1; {b} }}"),
            10 => format!("{label}: for turn in 0..n % 4 {{ {a} }}"),
            _ => format!("{label}: for turn in 0..n % 4 {{ {c} if {uniform} {{ {a} {jump}; }} {b} }}"),
        }
    }
}
