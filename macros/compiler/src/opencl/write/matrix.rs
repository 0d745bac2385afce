//! NVIDIA's instructions for tiles, each in a function that is empty on other drivers.

use oxcl_interface::{Switch, WARPGROUP_MARK};

use super::c_expr::CExpr;
use super::function::FunctionWriter;
use super::types::number_name;
use crate::ir::places::target_space;
use crate::ir::{Effect, Expr, Space, Ty};

/// The function for one instruction.
struct Wrapper {
    result: &'static str,
    params: String,
    body: String,
    needs: Switch,
}

impl<'a> FunctionWriter<'a, '_> {
    pub fn has_tiles(&self) -> bool {
        self.analyses.summaries.function(self.id).tiles.is_some()
    }

    pub fn matrix_instruction(&mut self, effect: Effect, args: &'a [Expr]) -> CExpr {
        let is_in_buffer = |at: usize| target_space(&args[at].ty) == Space::Global;
        match effect {
            Effect::IsAligned if is_in_buffer(0) => {
                return CExpr::atom(format!("({} % 16 == 0)", self.exact(&args[0]).cast("size_t"))).exact_if(false);
            }
            Effect::IsAligned => return CExpr::atom("false").exact_if(false),
            _ => {}
        }
        let (constants, operands) = args.split_at(constant_count(effect));
        let constants: Vec<u64> = constants.iter().map(|it| it.as_const().expect("`core` gives a constant")).collect();
        let sum = operands.last().map(|last| &last.ty).filter(|ty| ty.is_float()).map(number_name);
        let words = constants.iter().map(u64::to_string).chain(sum.map(String::from));
        let name = words.fold(format!("oxcl_{}", effect.name()), |name, word| format!("{name}_{word}"));

        let Wrapper { result, params, body, needs } = wrapper(effect, &constants, sum.unwrap_or("float"));
        let (needs, otherwise) =
            (self.unit.support.has(needs), if result == "void" { "" } else { "#else\n    return 0;\n" });
        self.unit.support.define(&name, || {
            format!(
                "__attribute__((always_inline))\nstatic {result} {name}({params}) {{\n#if {needs}\n    {body}\n{otherwise}#endif\n}}\n"
            )
        });
        let operands: Vec<CExpr> = operands.iter().map(|operand| self.matrix_operand(effect, operand)).collect();
        CExpr::call(&name, &operands)
    }

    /// An operand of an instruction. Registers go by pointer, and a place in a matrix or a block as its address.
    fn matrix_operand(&mut self, effect: Effect, operand: &'a Expr) -> CExpr {
        let (code, takes_matrix) =
            (self.exact(operand), matches!(effect, Effect::CopyAsync | Effect::StorePair | Effect::StoreChunk));
        match (&operand.ty, target_space(&operand.ty)) {
            (Ty::Pointer(_), Space::Private) if !takes_matrix => code,
            (Ty::Pointer(_), _) => code.cast("size_t"),
            _ => code,
        }
    }
}

/// How many of the first arguments are part of the instruction.
fn constant_count(effect: Effect) -> usize {
    match effect {
        Effect::WarpgroupProduct => 4,
        Effect::WarpgroupProductFromRegisters => 3,
        Effect::AwaitCopies
        | Effect::AwaitProducts
        | Effect::PackPair
        | Effect::StorePair
        | Effect::LoadFragments
        | Effect::WarpProduct => 1,
        _ => 0,
    }
}

fn wrapper(effect: Effect, constants: &[u64], sum: &str) -> Wrapper {
    let format = || if constants[0] == 1 { "f16" } else { "bf16" };
    let pack = || {
        format!(
            r#"uint pair;
    asm volatile("cvt.rn.{}x2.f32 %0, %2, %1;" : "=r"(pair) : "f"(first), "f"(second));"#,
            format()
        )
    };
    let on_warps = |params: &str, body: String| Wrapper {
        result: "void",
        params: params.into(),
        body,
        needs: Switch::MatrixUnits,
    };
    let on_warpgroups = |params: &str, body: String| Wrapper { needs: Switch::Warpgroups, ..on_warps(params, body) };
    let fence = |text: &str| {
        on_warpgroups("void", format!(r#"asm volatile("{WARPGROUP_MARK}wgmma.{text};\n" : : : "memory");"#))
    };
    match effect {
        Effect::CopyAsync => on_warps(
            "uint to, ulong from, uint bytes",
            r#"asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" : : "r"(to), "l"(from), "r"(bytes) : "memory");"#.into(),
        ),
        Effect::CommitCopies => on_warps("void", r#"asm volatile("cp.async.commit_group;" : : : "memory");"#.into()),
        // Warpgroups read local memory by another way than the one that wrote it, and so need a fence.
        Effect::AwaitCopies => on_warps(
            "void",
            format!(
                r#"asm volatile("cp.async.wait_group {};" : : : "memory");
#if {}
    asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
#endif"#,
                constants[0],
                Switch::Warpgroups
            ),
        ),
        Effect::PackPair => {
            Wrapper { result: "uint", ..on_warps("float first, float second", pack() + "\n    return pair;") }
        }
        Effect::StorePair => on_warps(
            &format!("ulong to, {sum} first, {sum} second"),
            match (constants[0], sum) {
                (0, _) => {
                    let (ty, register) = if sum == "float" { ("f32", 'f') } else { ("f64", 'd') };
                    format!(
                        r#"asm volatile("st.global.v2.{ty} [%0], {{%1, %2}};" : : "l"(to), "{register}"(first), "{register}"(second) : "memory");"#
                    )
                }
                _ => pack() + "\n    " + r#"asm volatile("st.global.b32 [%0], %1;" : : "l"(to), "r"(pair) : "memory");"#,
            },
        ),
        Effect::StoreChunk => on_warps("ulong to, uint a, uint b, uint c, uint d", store_chunk()),
        Effect::LoadFragments => on_warps(
            "uint *to, uint from",
            format!(
                r#"asm volatile("ldmatrix.sync.aligned.m8n8.x4{}.shared.b16 {{%0, %1, %2, %3}}, [%4];"
        : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3]) : "r"(from) : "memory");"#,
                if constants[0] == 1 { ".trans" } else { "" }
            ),
        ),
        Effect::WarpProduct => on_warps(
            "float *upper, float *lower, const uint *a, const uint *b",
            format!(
                r#"asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.{0}.{0}.f32 {{%0, %1, %2, %3}}, {{%4, %5, %6, %7}}, {{%8, %9}}, {{%0, %1, %2, %3}};"
        : "+f"(upper[0]), "+f"(upper[1]), "+f"(lower[0]), "+f"(lower[1])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));"#,
                format()
            ),
        ),
        Effect::Pin => on_warpgroups("float *sum", r#"asm volatile("" : "+f"(*sum) : : "memory");"#.into()),
        Effect::BeginProducts => fence("fence.sync.aligned"),
        Effect::CommitProducts => fence("commit_group.sync.aligned"),
        Effect::AwaitProducts => fence(&format!("wait_group.sync.aligned {}", constants[0])),
        Effect::WarpgroupProduct => on_warpgroups(
            "float *sums, uint a, ulong a_layout, uint b, ulong b_layout",
            warpgroup_product(format(), constants, &[r#""l"(a_layout | a >> 4 & 0x3fff)"#]),
        ),
        Effect::WarpgroupProductFromRegisters => on_warpgroups(
            "float *sums, const uint *a, uint b, ulong b_layout",
            warpgroup_product(format(), constants, &[r#""r"(a[0])"#, r#""r"(a[1])"#, r#""r"(a[2])"#, r#""r"(a[3])"#]),
        ),
        _ => unreachable!("`{}` is no matrix instruction", effect.name()),
    }
}

/// The body that stores a chunk. Two rounds of swaps, first between neighbours and then between pairs of them,
/// transpose the words of four items.
fn store_chunk() -> String {
    let swap = |(bit, low, high): (u32, char, char)| {
        format!(
            r#"
    word = me & {bit} ? {low} : {high};
    asm volatile("shfl.sync.bfly.b32 %0, %0, {bit}, 31, 0xffffffff;" : "+r"(word));
    {low} = me & {bit} ? word : {low};
    {high} = me & {bit} ? {high} : word;"#
        )
    };
    format!(
        r#"const uint me = get_local_id(0);
    uint word;{}
    asm volatile("st.global.v4.b32 [%0], {{%1, %2, %3, %4}};" : : "l"(to), "r"(a), "r"(b), "r"(c), "r"(d) : "memory");"#,
        [(1, 'a', 'b'), (1, 'c', 'd'), (2, 'a', 'c'), (2, 'b', 'd')].map(swap).concat()
    )
}

/// The body of a product. Its `sums` are an item's upper row and then its lower one, and the instruction takes two of
/// each in turn.
fn warpgroup_product(format: &str, constants: &[u64], a: &[&str]) -> String {
    let (columns, count) = (constants[1], constants[1] as usize / 2);
    let registers = |range: std::ops::Range<usize>| range.map(|at| format!("%{at}")).collect::<Vec<_>>().join(",");
    let left =
        if a.len() == 1 { registers(count..count + 1) } else { format!("{{{}}}", registers(count..count + a.len())) };
    let turns: String = constants[2..].iter().map(|turns| format!(", {turns}")).collect();
    let sums: Vec<String> =
        (0..count).map(|at| format!(r#""+f"(sums[{}])"#, at / 2 % 2 * (count / 2) + at / 4 * 2 + at % 2)).collect();
    format!(
        r#"asm volatile("{WARPGROUP_MARK}wgmma.mma_async.sync.aligned.m64n{columns}k16.f32.{format}.{format} "
        "{{{}}}, {left}, %{}, 1, 1, 1{turns};\n"
        : {}
        : {}, "l"(b_layout | b >> 4 & 0x3fff) : "memory");"#,
        registers(0..count),
        count + a.len(),
        sums.chunks(8).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n          "),
        a.join(", "),
    )
}
