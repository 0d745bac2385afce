//! Writes random kernels that are all index arithmetic, guards and loops.

use std::fmt::Write;

/// What every kernel may use.
pub const HELPERS: &str = "\
#[device]
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Shape { pub shift: i32, pub width: usize }
#[device]
const STEPS: [i32; 4] = [-1, 0, 2, 1];
#[device]
fn at(x: usize, y: usize, width: usize) -> usize { y * width + x }
#[device]
fn fetch(from: &[u32], i: usize, limit: usize) -> usize { if i > limit { return 1; } from[i] as usize + 2 }
";

const PARAMETERS: &str = "a: &[u32], b: &[u8], out: &mut [usize], n: usize, m: usize, p: u32, shape: Shape, flag: bool";

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (z ^ z >> 31) % bound
    }

    pub fn one_in(&mut self, chances: u64) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<T: Clone>(&mut self, from: &[T]) -> T {
        from[self.below(from.len() as u64) as usize].clone()
    }
}

struct Writer {
    random: Random,
    text: String,
    /// The `usize` variables in scope, and whether each may be assigned to.
    vars: Vec<(String, bool)>,
    slices: Vec<String>,
    /// Sums and the like that have been written, so that a guard and an index can have one in common.
    seen: Vec<String>,
    names: u32,
    loops: u32,
    is_tidy: bool,
}

/// One that is tidy can run on a device: its loops end soon, and each item stores only to its own element of `out`.
pub fn kernel(name: &str, seed: u64, is_tidy: bool) -> String {
    let vars = ["x", "x", "y", "n", "m"].map(|name| (name.to_string(), false)).into();
    let slices = vec!["a".into(), "a".into(), "b".into()];
    let mut writer = Writer {
        random: Random(seed),
        text: String::new(),
        vars,
        slices,
        seen: Vec::new(),
        names: 0,
        loops: 0,
        is_tidy,
    };
    let is_padded = !is_tidy && writer.random.one_in(5);
    writer.statements(0, 4);
    let place = if is_tidy { "(y * work_size(0) + x) % 4096".into() } else { writer.index() };
    let options = if is_padded { "(padded)" } else { "" };
    let start = "let (x, y) = (global_id(0), global_id(1));\nlet mut sum = 0usize;\nlet mut own = [3u32; 8];\nlet mut fuel = 40u32;";
    format!("#[kernel{options}]\npub fn {name}({PARAMETERS}) {{\n{start}\n{}out[{place}] = sum;\n}}\n", writer.text)
}

impl Writer {
    fn line(&mut self, line: &str) {
        writeln!(self.text, "{line}").expect("a string has room");
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn constant(&mut self) -> String {
        let edges =
            [255, 256, 1 << 16, (1 << 31) - 1, 1 << 31, u32::MAX.into(), 1 << 32, 1 << 63, u64::MAX - 1, u64::MAX];
        format!(
            "{}usize",
            if self.random.one_in(14) {
                self.random.pick(&edges)
            } else {
                self.random.pick(&[0, 1, 1, 1, 2, 2, 3, 4, 7, 8])
            }
        )
    }

    fn leaf(&mut self) -> String {
        match self.random.below(16) {
            0..3 => self.constant(),
            3 => format!("{}.len()", self.random.pick(&self.slices)),
            4 => self
                .random
                .pick(&[
                    "local_id(0)",
                    "group_id(0)",
                    "local_size(0)",
                    "global_size(0)",
                    "work_size(1)",
                    "num_groups(0)",
                ])
                .into(),
            5 => self.random.pick(&["(p as usize)", "shape.width", "(shape.shift as usize)", "(flag as usize)"]).into(),
            6..9 if !self.seen.is_empty() => self.random.pick(&self.seen[self.seen.len().saturating_sub(4)..]),
            9..12 => self.random.pick(&self.vars[self.vars.len() - 3..]).0,
            _ => self.random.pick(&self.vars).0,
        }
    }

    fn number(&mut self, depth: u32) -> String {
        if depth == 0 || self.random.one_in(4) {
            return self.leaf();
        }
        let (a, b, small) = (self.number(depth - 1), self.number(depth - 1), self.random.pick(&[1, 1, 2, 3, 4]));
        let ty = self.random.pick(&["u32", "i32", "i32", "isize", "u8", "i8"]);
        let number = match self.random.below(36) {
            0..7 => format!("({a} + {b})"),
            7..10 => format!("({a} - {b})"),
            10..13 => format!("({a} * {b})"),
            13..16 => format!("({a} {} {small})", self.random.pick(&["+", "+", "-", "*"])),
            16..18 => format!("({a} {} {small})", self.random.pick(&["/", "%", ">>", "<<", "&"])),
            18..21 => format!("({a} {} {b})", self.random.pick(&["/", "%", "%", "&", "|", "^", ">>", "<<"])),
            21..24 => format!("{a}.{}({b})", self.random.pick(&["min", "min", "max", "saturating_sub", "abs_diff"])),
            24..27 => format!(
                "((({a} as {ty}) {} ({b} as {ty})) as usize)",
                self.random.pick(&["+", "+", "-", "-", "*", "/", "%", ">>", "&"])
            ),
            27 => format!("({a} as {ty} as usize)"),
            28 => format!("(({a} as i32 + STEPS[{b} % 4]) as usize)"),
            29 => format!("({}[{a}] as usize)", self.random.pick(&self.slices)),
            30 => format!("(if {} {{ {a} }} else {{ {b} }})", self.condition(0)),
            31 => format!("at({a}, {b}, {})", self.leaf()),
            32 => format!("fetch(a, {a}, {b})"),
            33 => format!("{a}.checked_sub({b}).unwrap_or({small})"),
            34 => format!("{a}.div_ceil({small})"),
            _ => format!("(!{a} + {b})"),
        };
        self.seen.push(number.clone());
        number
    }

    fn index(&mut self) -> String {
        let depth = self.random.pick(&[0, 0, 1, 1, 2]);
        self.number(depth)
    }

    fn condition(&mut self, depth: u32) -> String {
        let op = self.random.pick(&["<", "<", "<", "<=", ">", ">=", "==", "!="]);
        match self.random.below(12) {
            0..3 if depth > 0 => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.random.pick(&["&&", "&&", "||", "&", "^"]),
                self.condition(depth - 1)
            ),
            3 if depth > 0 => format!("!{}", self.condition(depth - 1)),
            4 => self.random.pick(&["flag", "in_range()", "(sum % 2 == 0)"]).into(),
            5 => format!(
                "(({0} as {1}) {op} ({2} as {1}))",
                self.number(depth),
                self.random.pick(&["i32", "isize", "u32"]),
                self.leaf()
            ),
            6..8 => format!("({} {op} {}.len())", self.number(depth), self.random.pick(&self.slices)),
            _ => format!("({} {op} {})", self.number(depth), self.leaf()),
        }
    }

    fn statements(&mut self, depth: u32, most: u64) {
        for _ in 0..=self.random.below(most) {
            self.statement(depth);
        }
    }

    /// Writes a block that `head` opens, with a new variable in scope if there is one.
    fn nested(&mut self, head: &str, var: Option<(String, bool)>, last: &str, depth: u32) {
        let (vars, slices, seen) = (self.vars.len(), self.slices.len(), self.seen.len());
        self.line(head);
        self.vars.extend(var);
        self.access();
        self.statements(depth + 1, 2);
        self.line(&format!("{last}}}"));
        self.vars.truncate(vars);
        self.slices.truncate(slices);
        self.seen.truncate(seen);
    }

    fn repeated(&mut self, head: &str, var: Option<(String, bool)>, last: &str, depth: u32) {
        self.loops += 1;
        let fuel = if self.is_tidy { "if fuel == 0 { break; } fuel -= 1;" } else { "" };
        self.nested(&format!("{head} {{ {fuel}"), var, last, depth);
        self.loops -= 1;
    }

    fn access(&mut self) {
        let (slice, index) = (self.random.pick(&self.slices), self.index());
        let line = match self.random.below(12) {
            0 => format!("own[{index}] += 1; sum += own[sum % 8] as usize;"),
            1 => format!("sum = sum * 3 + {index};"),
            2 => format!("if let Some(&e) = {slice}.get({index}) {{ sum += e as usize; }}"),
            _ => format!("sum += {slice}[{index}] as usize;"),
        };
        self.line(&line);
    }

    fn statement(&mut self, depth: u32) {
        let (name, slice) = (self.name(), self.random.pick(&self.slices));
        let changing: Vec<String> = self.vars.iter().filter(|var| var.1).map(|var| var.0.clone()).collect();
        let (from, to, step) = (self.index(), self.index(), self.leaf());
        let line = match self.random.below(if depth < 3 { 26 } else { 14 }) {
            0..3 => {
                self.vars.push((name.clone(), true));
                format!("let mut {name} = {from};")
            }
            3..6 if !changing.is_empty() => {
                let op = self.random.pick(&["=", "+=", "+=", "+=", "-=", "-=", "*=", "/=", ">>=", "&="]);
                format!(
                    "{} {op} {};",
                    self.random.pick(&changing),
                    if self.random.one_in(2) { step } else { "1".into() }
                )
            }
            6..8 => {
                let jump = if self.loops > 0 { self.random.pick(&["break", "continue", "return"]) } else { "return" };
                format!("if {} {{ {jump}; }}", self.condition(1))
            }
            8 => {
                self.slices.push(name.clone());
                let range = self.random.pick(&[
                    format!("{from}..{to}"),
                    format!("{from}..{from} + {to}"),
                    format!("{from}.."),
                    format!("..={to}"),
                    format!("{from} * {step}..({from} + 1) * {step}"),
                ]);
                format!("let {name} = &{slice}[{range}];")
            }
            9 => format!("assert!({});", self.condition(1)),
            10 => {
                self.vars.push((name.clone(), false));
                format!("let Some({name}) = {from}.checked_sub({to}) else {{ return }};")
            }
            11 => {
                let (from, to) = self
                    .random
                    .pick(&[(from.clone(), to.clone()), (format!("a[{from}] as usize"), format!("a[{to}] as usize"))]);
                let more = self.random.pick(&[
                    "",
                    "",
                    "sum += own[j & 7] as usize;",
                    "sum += a[j / 2] as usize;",
                    "sum ^= b[k] as usize;",
                ]);
                format!(
                    "for k in {from}..{to} {{ let j = b[k] as usize; sum = sum * 3 + {slice}[j] as usize; {more} }}"
                )
            }
            3..6 | 12..14 => return self.access(),
            14..18 => {
                let head = format!("if {} {{", self.condition(1));
                self.nested(&head, None, "", depth);
                if self.random.one_in(3) {
                    self.nested("else {", None, "", depth);
                }
                return;
            }
            18..22 => {
                let from = if self.random.one_in(2) { "0".into() } else { from };
                let ranges = [
                    format!("{from}..{to}"),
                    format!("{from}..{to}"),
                    format!("{from}..{from} + {step}"),
                    format!("{from}..={to}"),
                    format!("({from}..{to}).rev()"),
                    format!("({from}..{to}).step_by({step})"),
                    format!("({from}..{to}).step_by(2).rev()"),
                    format!("(-1..={to} as i32).map(|d| (x as i32 + d) as usize)"),
                    format!("{slice}.iter().enumerate().skip({step}).map(|each| each.0)"),
                ];
                let head = format!("for {name} in {}", self.random.pick(&ranges));
                return self.repeated(&head, Some((name, false)), "", depth);
            }
            22 => {
                let head = format!(
                    "for {name} in {slice}.{}({step})",
                    self.random.pick(&["chunks", "chunks_exact", "windows"])
                );
                self.slices.push(name);
                self.repeated(&head, None, "", depth);
                self.slices.pop();
                return;
            }
            _ => {
                let (test, change) = self.random.pick(&[
                    ("<", "+="),
                    ("<", "+="),
                    ("<=", "*= 2 +"),
                    (">", "-="),
                    (">", "/= 2 +"),
                    (">=", "-="),
                    ("!=", "+="),
                ]);
                self.line(&format!("let mut {name} = {from};"));
                self.vars.push((name.clone(), true));
                return self.repeated(
                    &format!("while {name} {test} {to}"),
                    None,
                    &format!("{name} {change} {step};\n"),
                    depth,
                );
            }
        };
        self.line(&line);
    }
}
