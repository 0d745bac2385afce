//! The macros by which one text suits every driver and launch. Each reads a switch, which the runtime sets with `-D`.

use oxcl_interface::{Switch, VECTOR_BYTES};

use super::support::Support;
use super::types::number_name;
use crate::ir::{Builtin, Ty};

impl Support {
    /// The macro that says whether a switch is on.
    pub fn has(&mut self, switch: Switch) -> String {
        let name = self.switch(switch).to_string();
        self.define(&name, || format!("#ifndef {name}\n#define {name} 0\n#endif\n"))
    }

    pub fn constant_qualifier(&mut self) -> &'static str {
        let switch = self.switch(Switch::Constant);
        let definition = format!(
            "\
// The host defines this as __global for arguments that are too big.
#ifndef {switch}
#define {switch} __constant
#endif
"
        );
        self.fixed("OXCL_CONSTANT ", &definition)
    }

    pub fn proved(&mut self) -> &'static str {
        let switch = self.switch(Switch::Unproved);
        self.fixed("OXCL_PROVED", &format!("#define OXCL_PROVED(claim) (!((ulong){switch} >> (claim) & 1))\n"))
    }

    /// The macro that makes one of the text's integers a constant, by assigning it the value that it has already.
    pub fn fix(&mut self) -> &'static str {
        let switch = self.switch(Switch::Known);
        let definition = format!("#define OXCL_FIX(n, integer) if ({switch} >> n & 1) integer = {switch}_##n\n");
        self.fixed("OXCL_FIX", &definition)
    }

    /// Tells the driver how the buffers of a tuned build are aligned, which can show it accesses to merge. Only they are ever
    /// `restrict`.
    pub fn align_buffers(&mut self) {
        let known = Switch::Known;
        let definition = format!(
            "\
#if defined({known}) && defined(__clang__)
#define restrict restrict __attribute__((align_value({VECTOR_BYTES})))
#endif
"
        );
        self.fixed("restrict", &definition);
    }

    /// The type as which a buffer is passed if its elements are wider than their alignment, and the macro that says that an
    /// offset is a multiple of that width, if it is.
    ///
    /// With both a driver moves an element's parts together. NVIDIA's learns a buffer's alignment only from the parameter's type.
    pub fn aligned_buffer(&mut self) -> [&'static str; 2] {
        let regular = self.switch(Switch::Regular);
        let definition = format!(
            "\
#ifdef {regular}
typedef uchar{VECTOR_BYTES} oxcl_buffer;
#define OXCL_MULTIPLE(offset, of) (offset & -(ulong)of)
#else
typedef uchar oxcl_buffer;
#define OXCL_MULTIPLE(offset, of) offset
#endif
"
        );
        [self.fixed("oxcl_buffer", &definition), "OXCL_MULTIPLE"]
    }

    /// The macro that a function starts with if it jumps out of nested loops.
    ///
    /// clang sends such a jump through the end of each scope on its way, with a variable that says where to go next. NVIDIA's
    /// optimiser leaves that variable and its branches in the loops. clang marks no scopes in a function with a computed `goto`.
    pub fn no_lifetimes(&mut self) -> &'static str {
        let switch = self.switch(Switch::NoLifetimes);
        let definition = format!(
            "\
// This jump never happens. It makes the exits from nested loops plain branches on NVIDIA.
#ifdef {switch}
#define OXCL_PLAIN_EXITS() if (0) oxcl_nowhere: goto *&&oxcl_nowhere
#else
#define OXCL_PLAIN_EXITS()
#endif
"
        );
        self.fixed("OXCL_PLAIN_EXITS", &definition)
    }

    /// The value of a fault's flag. Were it a plain `true`, the driver would turn the tests of the flag into one long jump.
    pub fn opaque(&mut self) -> &'static str {
        let is_cpu = self.has(Switch::SerialItems);
        let definition = format!(
            "\
// A GPU's driver cannot foresee this, so a fault leaves nested loops one by one, and the other items stay in step.
#define OXCL_TRUE ({is_cpu} || get_work_dim() != 0)
"
        );
        self.fixed("OXCL_TRUE", &definition)
    }

    /// The type as which a vector of numbers of `size` bytes lies in a buffer. A cast can leave it at any multiple of that size.
    pub fn buffer_vector(&mut self, vector: &str, size: u64) -> String {
        let (switch, name) = (self.switch(Switch::Regular), format!("oxcl_{vector}"));
        self.define(&name, || {
            format!(
                "\
#ifdef {switch}
typedef {vector} {name};
#else
typedef {vector} __attribute__((aligned({size}))) {name};
#endif
"
            )
        })
    }

    /// The macro that follows loads which are made ahead of their uses.
    pub fn loads_first(&mut self) -> &'static str {
        let switch = self.switch(Switch::Ptx);
        let definition = format!(
            "\
// This signals no event, but keeps NVIDIA's compiler and its assembler from moving each load back to where its value is used.
#ifdef {switch}
#define OXCL_LOADS_FIRST() asm volatile(\"pmevent.mask 0;\" : : : \"memory\")
#else
#define OXCL_LOADS_FIRST()
#endif
"
        );
        self.fixed("OXCL_LOADS_FIRST", &definition)
    }

    /// The name `barrier`, which stands for two on PoCL.
    ///
    /// PoCL takes a basic block of one barrier and a branch for a choice among barriers, and then adds one to an arm of that branch.
    pub fn barrier(&mut self) -> &'static str {
        let definition = "\
// PoCL may send all items one way at a branch straight after a single barrier.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define barrier(fences) (barrier(fences), barrier(fences))
#endif
";
        self.fixed("barrier", definition)
    }

    /// LLVM moves what two paths both start or end in out of them, but stops at assembly that differs. The attribute `nomerge`
    /// is lost when PoCL inlines `barrier`. A device that takes SPIR has no assembly, and needs none.
    pub fn no_merge(&mut self) -> &'static str {
        let definition = r#"// This keeps PoCL from making one barrier of those on two paths.
#if defined(POCL_DEVICE_ADDRESS_BITS) && !defined(__SPIR__)
#define OXCL_NO_MERGE() __asm__("" : : "i"(__LINE__))
#else
#define OXCL_NO_MERGE()
#endif
"#;
        self.fixed("OXCL_NO_MERGE", definition)
    }

    pub fn rejoin(&mut self) -> &'static str {
        let definition = "\
// PoCL sends all items one way at a branch next to a conditional barrier, unless another barrier separates the two.
#ifdef POCL_DEVICE_ADDRESS_BITS
#define OXCL_REJOIN() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_REJOIN()
#endif
";
        self.fixed("OXCL_REJOIN", definition)
    }

    /// The macro that a kernel starts with if all its items run.
    ///
    /// PoCL 7 turns the code between two barriers into a loop over the items, and adds barriers of its own around loops that all
    /// items reach. A value that lives across one is computed again, loads and all, though the memory may have changed since.
    /// Behind an independent kernel's guard it adds no barrier. Its other way to compile a kernel, continuation-based
    /// synchronisation, keeps such values, and it takes that way if a loop with a barrier has two exits.
    pub fn start(&mut self) -> &'static str {
        let switch = self.switch(Switch::KeepLoads);
        let definition = format!(
            "\
// This loop never runs. It keeps PoCL 7 from repeating loads after barriers.
#ifdef {switch}
#define OXCL_START() for (volatile int oxcl_never = 0; oxcl_never;) {{ barrier(CLK_LOCAL_MEM_FENCE); \\
    if (oxcl_never == 2) break; barrier(CLK_LOCAL_MEM_FENCE); }} barrier(CLK_LOCAL_MEM_FENCE)
#else
#define OXCL_START()
#endif
"
        );
        self.fixed("OXCL_START", &definition)
    }

    /// The macro that stands before a loop that holds a barrier.
    pub fn barrier_loop(&mut self) -> &'static str {
        let switch = self.switch(Switch::FewBarriers);
        let definition = format!(
            "\
#ifdef {switch}
#define OXCL_BARRIER_LOOP _Pragma(\"nounroll\")
#else
#define OXCL_BARRIER_LOOP
#endif
"
        );
        self.fixed("OXCL_BARRIER_LOOP", &definition)
    }

    /// The macros that stand at the start and at the end of a body with many early exits.
    ///
    /// Mesa nests the rest of a body in a branch at each exit, and past a depth of 80 llvmpipe crashes or skips code. The exits of
    /// a loop need no nesting.
    pub fn flat_exits(&mut self) -> [&'static str; 2] {
        let switch = self.switch(Switch::FlatExits);
        let definition = format!(
            "\
// These make a loop that never repeats. It keeps llvmpipe from nesting a branch for each early exit.
#ifdef {switch}
#define OXCL_EXITS_START(top) top:
#define OXCL_EXITS_END(top) if (get_work_dim() == 0) goto top
#else
#define OXCL_EXITS_START(top)
#define OXCL_EXITS_END(top)
#endif
"
        );
        [self.fixed("OXCL_EXITS_START", &definition), "OXCL_EXITS_END"]
    }

    /// The macro that converts an integer to `float`, in a kernel that has small ones.
    ///
    /// Where a constant is the alternative to a conversion from 8 or 16 bits, Mesa's pass `nir_opt_phi_precision` chooses first and
    /// converts afterwards. It narrows the constant to a `half`, and then takes those bits for the integer.
    pub fn integer_to_float(&mut self) -> &'static str {
        let switch = self.switch(Switch::HideConversions);
        let definition = format!(
            "\
// Adding a zero that Rusticl cannot foresee keeps it from converting a constant along with the integer.
#ifdef {switch}
#define OXCL_FLOAT(integer) ((float)(integer) + (get_work_dim() == 0))
#else
#define OXCL_FLOAT(integer) ((float)(integer))
#endif
"
        );
        self.fixed("OXCL_FLOAT", &definition)
    }

    /// The macro that a `char` goes through on its way to a wider integer. Rusticl crashes if a constant is the
    /// alternative to the result.
    pub fn extend_sign(&mut self) -> &'static str {
        let switch = self.switch(Switch::HideConversions);
        let definition = format!(
            "\
// Adding a zero that Rusticl cannot foresee keeps it from crashing on a choice between a widened char and a constant.
#ifdef {switch}
#define OXCL_EXTEND(byte) ((byte) + (get_work_dim() == 0))
#else
#define OXCL_EXTEND(byte) (byte)
#endif
"
        );
        self.fixed("OXCL_EXTEND", &definition)
    }

    /// Gives the text its own version of an exact function on floats, if that is one of those which PoCL makes slow.
    ///
    /// clang's `fmin` would be as fast as this one, but it may choose between 0 and -0 differently in a tuned build.
    pub fn replace_if_slow(&mut self, builtin: Builtin, function: &str, float: &Ty) {
        let (ty, suffix) = (number_name(float), if *float == Ty::F32 { "f" } else { "" });
        let (condition, rest) = match builtin {
            Builtin::Min | Builtin::Max => {
                let order = if builtin == Builtin::Min { '<' } else { '>' };
                ("", format!("({ty} a, {ty} b) {{ a = a != a ? b : a; return b {order} a ? b : a; }}"))
            }
            // Without the instruction, clang would call the host's library.
            Builtin::Floor | Builtin::Ceil | Builtin::Trunc | Builtin::Round | Builtin::RoundTiesEven => {
                (" && defined(__SSE4_1__)", format!("({ty} x) {{ return __builtin_{function}{suffix}(x); }}"))
            }
            _ => return,
        };
        let switch = self.switch(Switch::SlowLibrary);
        self.define(&format!("{function} {ty}"), || {
            format!(
                "\
#if defined({switch}){condition}
#undef {function}
#define {function} oxcl_{function}
__attribute__((overloadable)) static {ty} {function}{rest}
#endif
"
            )
        });
    }

    /// Gives the text its own version of a function on floats, if that is one of the exponential ones.
    ///
    /// PoCL's convert their argument to an integer on the way. LLVM takes that for undefined behaviour if the argument is a
    /// constant NaN, and drops the code that uses the result. So the argument's bits are mixed with a zero that it cannot foresee.
    pub fn keep_nan(&mut self, function: &str) {
        if !matches!(function, "exp" | "exp2" | "expm1" | "sinh" | "cosh" | "tanh") {
            return;
        }
        let switch = self.switch(Switch::KeepNan);
        let overload = |(ty, bits)| {
            format!(
                "__attribute__((overloadable)) static {ty} oxcl_{function}({ty} x) {{ \
                 return {function}(as_{ty}(as_{bits}(x) ^ get_work_dim() / 4)); }}"
            )
        };
        self.define(&format!("oxcl_{function}"), || {
            let [single, double] = [("float", "uint"), ("double", "ulong")].map(overload);
            format!(
                "#ifdef {switch}\n{single}\n{double}\n#undef {function}\n#define {function} oxcl_{function}\n#endif\n"
            )
        });
    }

    /// The length modifier of `printf` for a `double`, as a string.
    pub fn double_modifier(&mut self) -> &'static str {
        let switch = self.switch(Switch::PrintfL);
        let definition = format!(
            "\
// OpenCL leaves an `l` undefined here, but without it an old PoCL rounds to float.
#ifdef {switch}
#define OXCL_DOUBLE \"l\"
#else
#define OXCL_DOUBLE \"\"
#endif
"
        );
        self.fixed("OXCL_DOUBLE", &definition)
    }

    /// The macros that declare a large value and that read it.
    pub fn large_value(&mut self) -> [&'static str; 2] {
        let switch = self.switch(Switch::LargeInBuffers);
        let definition = format!(
            "\
// The host passes large values in buffers if the arguments would not fit otherwise.
#ifdef {switch}
#define OXCL_LARGE(type) __global const type *restrict
#define OXCL_VALUE(name) (*name)
#else
#define OXCL_LARGE(type) type
#define OXCL_VALUE(name) name
#endif
"
        );
        [self.fixed("OXCL_LARGE", &definition), "OXCL_VALUE"]
    }
}
