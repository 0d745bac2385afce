//! What the device provides, under the names by which `core/intrinsics.rs` declares it.

macro_rules! intrinsics {
    ($(#[$doc:meta])* $set:ident { $($(#[$note:meta])* $variant:ident $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $set {
            $($(#[$note])* $variant,)*
        }

        impl $set {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|each| each.name() == name)
            }
        }
    };
}

pub(crate) use intrinsics;

intrinsics! {
    /// A pure function of scalars. It means what Rust's method of that name does, where there is one.
    Builtin {
        /// The lesser of two integers or of two floats.
        Min "min",
        Max "max",
        /// The bits of a scalar, as another of the same size.
        Reinterpret "reinterpret",
        /// The first argument, which `uniformity` takes to be the same for the whole group if the second is.
        AssumeUniform "assume_uniform",
        /// The first argument. The second is a condition that `core` knows to hold, and on which `bounds` relies.
        Given "given",
        /// The exact operations are on two `i32`s, where `bounds` has proved that there is no overflow. C compilers
        /// make much of that.
        ExactAdd "exact_add",
        ExactSub "exact_sub",
        ExactMul "exact_mul",

        CountOnes "count_ones",
        LeadingZeros "leading_zeros",
        RotateLeft "rotate_left",
        /// The high half of the full product.
        MulHi "mul_hi",

        /// The conversions between an `f32` and the bits of an `f16` give what the crate `half` gives.
        F16ToF32 "f16_to_f32",
        F32ToF16 "f32_to_f16",

        Abs "abs",
        Copysign "copysign",
        Floor "floor",
        Ceil "ceil",
        Trunc "trunc",
        Round "round",
        RoundTiesEven "round_ties_even",
        MulAdd "mul_add",
        Sqrt "sqrt",
        Rsqrt "rsqrt",
        Cbrt "cbrt",
        Hypot "hypot",
        Powf "powf",
        Exp "exp",
        Exp2 "exp2",
        ExpM1 "exp_m1",
        Ln "ln",
        Log2 "log2",
        Log10 "log10",
        Ln1p "ln_1p",
        Sin "sin",
        Cos "cos",
        Tan "tan",
        Asin "asin",
        Acos "acos",
        Atan "atan",
        Atan2 "atan2",
        Sinh "sinh",
        Cosh "cosh",
        Tanh "tanh",
        Asinh "asinh",
        Acosh "acosh",
        Atanh "atanh",
        Erf "erf",
        Erfc "erfc",
    }
}

intrinsics! {
    /// A fact about the launch. All are `u64` but those that [ask whether](Query::is_bool).
    Query {
        GlobalId "global_id",
        LocalId "local_id",
        GroupId "group_id",
        LocalSize "local_size",
        NumGroups "num_groups",
        WorkSize "work_size",
        GlobalSize "global_size",
        InRange "in_range",
        /// The width of a full sub-group.
        SubgroupSize "subgroup_size",
        SubgroupId "subgroup_id",
        SubgroupLane "subgroup_lane",
        SubgroupCount "subgroup_count",
        /// Whether the launch has proved the claim of this number, below 64. Only `bounds`, which explains claims, asks
        /// it.
        Proved "proved",
        /// True, which a driver cannot foresee. Only the OpenCL back end asks it.
        Opaque "opaque",
        /// Whether the device runs work-items one after another. A branch that is never taken is then nearly free, and so is
        /// filling a short array.
        SerialItems "serial_items",
        /// Whether the device has the instructions of NVIDIA's matrix units for warps, and those for groups of four warps.
        HasMatrixUnits "has_matrix_units",
        HasWarpgroups "has_warpgroups",
    }
}

intrinsics! {
    /// An operation that other work-items can observe. An atomic one takes a pointer first, and gives the old value.
    Effect {
        /// Fences local and global memory.
        Barrier "barrier",
        /// A barrier for the drivers that need one where branches join. Only the OpenCL back end adds it.
        Rejoin "rejoin",
        /// Keeps those drivers from merging the barrier next to it with that of another path. The same back end adds it.
        NoMerge "no_merge",
        /// Tells the stage `team`, which removes it, whether this item leads its team, and whether this is the last phase.
        Lead "lead",
        /// Ends the work-item. The stage `team` makes it a `Return`.
        Exit "exit",
        /// Gives the `u32` that another lane passes. The lane is a `u32` too, and exists. The whole group reaches the
        /// shuffle.
        SubgroupShuffle "subgroup_shuffle",
        /// Gives the `bool`s of the sub-group's lanes, as the bits of a `u64`. The whole group reaches the ballot.
        SubgroupBallot "subgroup_ballot",
        /// Does nothing, but the whole group must reach it. Any effect that the whole group must reach is a *meeting*.
        Meet "meet",

        /// Atomic loads, stores and swaps work on integers of 32 and 64 bits, and on floats.
        AtomicLoad "atomic_load",
        AtomicStore "atomic_store",
        AtomicSwap "atomic_swap",
        /// Takes the expected value, then the new one, and compares bits.
        AtomicCompareSwap "atomic_compare_swap",
        /// The atomics that compute, from this one on, work only on integers.
        AtomicAdd "atomic_add",
        AtomicSub "atomic_sub",
        AtomicMin "atomic_min",
        AtomicMax "atomic_max",
        AtomicAnd "atomic_and",
        AtomicOr "atomic_or",
        AtomicXor "atomic_xor",

        /// Does nothing, but `uniformity` refuses it if its pointer is to private memory, or differs within the group. The effects
        /// from this one on are [for tiles](Self::is_matrix).
        RequireShared "require_shared",
        /// Does nothing, but `uniformity` refuses it if its number differs within the group.
        RequireUniform "require_uniform",
        /// Whether a pointer is into a buffer, at a multiple of 16 bytes.
        IsAligned "is_aligned",
        /// Starts to copy up to 16 bytes from a buffer to local memory, and to fill the rest with zeros.
        CopyAsync "copy_async",
        /// Ends a batch of copies.
        CommitCopies "commit_copies",
        AwaitCopies "await_copies",
        /// Rounds two sums to halves, in one word.
        PackPair "pack_pair",
        StorePair "store_pair",
        /// Each four items of a warp transpose their four words, and store them.
        StoreChunk "store_chunk",
        /// A warp loads four squares of 8 halves, and each item gets a word of each.
        LoadFragments "load_fragments",
        /// A warp adds the product of 16 by 16 and 16 by 8 halves.
        WarpProduct "warp_product",
        /// Counts as a change of one sum, so that the driver moves no use of that sum across it.
        Pin "pin",
        BeginProducts "begin_products",
        /// Four warps start to add a product of 64 rows and a depth of 16.
        WarpgroupProduct "warpgroup_product",
        WarpgroupProductFromRegisters "warpgroup_product_from_registers",
        /// Ends a batch of products.
        CommitProducts "commit_products",
        AwaitProducts "await_products",
    }
}

impl Query {
    pub fn is_bool(self) -> bool {
        matches!(self, Self::InRange | Self::Proved | Self::Opaque | Self::SerialItems) || self.is_about_matrix_units()
    }

    pub fn is_about_subgroups(self) -> bool {
        matches!(self, Self::SubgroupSize | Self::SubgroupId | Self::SubgroupLane | Self::SubgroupCount)
    }

    pub fn is_about_matrix_units(self) -> bool {
        matches!(self, Self::HasMatrixUnits | Self::HasWarpgroups)
    }
}

impl Effect {
    pub fn is_atomic(self) -> bool {
        (Self::AtomicLoad as u8..=Self::AtomicXor as u8).contains(&(self as u8))
    }

    /// Whether the effect does anything only on a device with matrix units. `core/intrinsics.rs` has its operands.
    pub fn is_matrix(self) -> bool {
        self as u8 >= Self::RequireShared as u8
    }

    /// Whether the effect only states what `uniformity` must confirm.
    pub fn is_requirement(self) -> bool {
        matches!(self, Self::RequireShared | Self::RequireUniform)
    }

    /// Whether the whole group must reach the effect.
    pub fn synchronises(self) -> bool {
        matches!(self, Self::Barrier | Self::SubgroupShuffle | Self::SubgroupBallot | Self::Meet)
    }
}
