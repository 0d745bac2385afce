//! Edits to PTX, the text that NVIDIA's driver gives as a program's binary, for what no OpenCL C can bring about.

use std::collections::HashSet;

use oxcl_interface::WARPGROUP_MARK;

/// Puts the marked instructions in force.
///
/// The driver compiles a source for `sm_90`, which lacks them. It takes the same PTX as a binary for `sm_90a`, which has them.
pub fn with_warpgroups(ptx: &str) -> Option<String> {
    let (head, rest) = ptx.split_once("\n.target sm_90")?;
    let rest = rest.strip_prefix('a').unwrap_or(rest).replace(WARPGROUP_MARK, "");
    Some(format!("{head}\n.target sm_90a{rest}"))
}

/// Makes each test of a clamped integer for equality go through `xor`, if there is any.
///
/// For `sm_90` and `sm_100` the driver's assembler makes one instruction of `max(min(a, b), 0)`. If the result is compared with `a` or `b`, it
/// takes that instruction's flag for the answer, though the flag means `a <= b`. The optimiser brings many sources to this form.
pub fn with_safe_clamps(ptx: &str) -> Option<String> {
    let instructions = Vec::from_iter(ptx.lines().filter_map(Instruction::parse));
    let extremes = results(&instructions, |it| it.is(&["min.s", "max.s"]));
    let clamps = results(&instructions, |it| it.is(&["max.s", "selp."]) && it.reads(&extremes));
    let safe_line = |line: &str| match Instruction::parse(line) {
        Some(it)
            if it.is(&["setp.eq.", "setp.ne."])
                && it.reads(&clamps)
                && let [a, b] = it.sources[..] =>
        {
            let (Instruction { opcode, result, .. }, bits) = (&it, &it.opcode[it.opcode.len() - 2..]);
            format!("\t{{ .reg .b{bits} %apart; xor.b{bits} %apart, {a}, {b}; {opcode} {result}, %apart, 0; }}\n")
        }
        _ => line.to_owned(),
    };
    Some(ptx.split_inclusive('\n').map(safe_line).collect()).filter(|edited| edited != ptx)
}

/// An instruction on integers of 16 or 32 bits that has a line to itself.
struct Instruction<'a> {
    opcode: &'a str,
    result: &'a str,
    sources: Vec<&'a str>,
}

impl<'a> Instruction<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (opcode, operands) = line.trim().strip_suffix(';')?.split_once(char::is_whitespace)?;
        let is_integer = matches!(opcode.rsplit_once('.')?.1, "s16" | "u16" | "b16" | "s32" | "u32" | "b32");
        let mut operands = operands.split(',').map(str::trim);
        is_integer.then_some(Self { opcode, result: operands.next()?, sources: operands.collect() })
    }

    fn is(&self, kinds: &[&str]) -> bool {
        kinds.iter().any(|kind| self.opcode.starts_with(kind))
    }

    fn reads(&self, registers: &HashSet<&str>) -> bool {
        self.sources.iter().any(|source| registers.contains(source))
    }
}

/// The registers that the chosen instructions write, and the copies of those.
fn results<'a>(instructions: &[Instruction<'a>], is_chosen: impl Fn(&Instruction) -> bool) -> HashSet<&'a str> {
    let mut found = HashSet::from_iter(instructions.iter().filter(|it| is_chosen(it)).map(|it| it.result));
    let copies = Vec::from_iter(instructions.iter().filter(|it| it.is(&["mov.", "cvt."])));
    while copies.iter().filter(|copy| copy.reads(&found) && found.insert(copy.result)).count() > 0 {}
    found
}

#[cfg(test)]
mod tests {
    use super::with_safe_clamps;

    #[test]
    fn only_the_tests_of_a_clamp_are_edited() {
        let clamp = "\tmin.s32 \t%r2, %r1, 32;\n\tmax.s32 \t%r3, %r2, 0;\n\tmov.u32 \t%r4, %r3;\n";
        let others = "\tsetp.eq.s32 \t%p1, %r2, 32;\n\tsetp.lt.s32 \t%p2, %r4, 32;\n\tsetp.eq.s32 \t%p3, %r30, 32;\n\0";
        assert_eq!(with_safe_clamps(&format!("{clamp}{others}")), None);
        let edited = "\t{ .reg .b32 %apart; xor.b32 %apart, %r4, 32; setp.eq.s32 %p4, %apart, 0; }\n";
        assert_eq!(
            with_safe_clamps(&format!("{clamp}\tsetp.eq.s32 \t%p4, %r4, 32;\n{others}")),
            Some(format!("{clamp}{edited}{others}"))
        );
    }

    #[test]
    fn a_clamp_may_be_short_and_end_in_a_choice() {
        let ptx = "max.s16 %rs3, %rs1, %rs2;\nselp.b16 %rs4, 0, %rs3, %p1;\nsetp.ne.s16 %p2, %rs1, %rs4;\n";
        assert!(with_safe_clamps(ptx).unwrap().contains("xor.b16 %apart, %rs1, %rs4; setp.ne.s16 %p2, %apart, 0;"));
    }
}
