//! The programs that one kernel can become on a driver. Each is one of the compiler's texts, as it is, and a list of options.

use oxcl_interface::{Switch, VECTOR_BYTES};

use super::Checking;
use crate::backend::Argument;
use crate::description::{Description, Extent, Parameter, ParameterKind};
use crate::opencl::Quirks;
use crate::work::Plan;

/// What sets one program of a kernel apart from its others on the same device.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Variant {
    pub checking: Checking,
    /// Whether `#[constant]` parameters are `__global`, because they would not fit.
    pub spilled: bool,
    /// Whether every slice is known to start its buffer.
    pub no_offsets: bool,
    /// Whether [`Switch::Regular`] holds, and some text gains from it.
    pub is_regular: bool,
    /// Whether the registers are capped, so that a group of [`LARGE_ITEMS`](crate::work::LARGE_ITEMS) fits.
    pub few_registers: bool,
}

impl Variant {
    /// The fastest variant that is right for a launch, or else for a typical one, given the checks that it needs.
    pub fn best(
        kernel: &Description,
        quirks: &Quirks,
        checking: Checking,
        launch: Option<(&Plan, &[Argument])>,
    ) -> Self {
        let (plan, arguments) = launch.map_or((None, &[][..]), |(plan, arguments)| (Some(plan), arguments));
        let reads =
            |switch| [Checking::Full, Checking::Fast].iter().any(|it| it.text(kernel).switches.contains(switch));
        let has_offset = |argument: &Argument| matches!(argument, Argument::Buffer(region) if region.start != 0);
        let no_offsets = quirks.offsets_are_slow && reads(Switch::NoOffsets) && !arguments.iter().any(has_offset);
        let is_regular = reads(Switch::Regular) && is_regular(kernel, plan, arguments);
        Self { checking, spilled: spills(kernel, quirks, arguments), no_offsets, is_regular, few_registers: false }
    }

    /// Numbers that tell this variant from any other, also in another process.
    pub fn numbers(self) -> [u64; 6] {
        let Self { checking, spilled, no_offsets, is_regular, few_registers } = self;
        let (text, unproved) = match checking {
            Checking::Full => (0, 0),
            Checking::Fast => (1, 0),
            Checking::Partial { unproved } => (2, unproved),
        };
        [text, unproved, spilled.into(), no_offsets.into(), is_regular.into(), few_registers.into()]
    }

    /// Variants that together can run any launch of the kernel, and give those that prove every claim their best.
    pub fn covering(kernel: &Description, quirks: &Quirks) -> Vec<Self> {
        let plain = Self::best(kernel, quirks, Checking::Full, None);
        let mut all = vec![plain];
        let mut vary = |applies: bool, change: fn(Self) -> Self| {
            all.extend(all.clone().into_iter().filter(|_| applies).map(change));
        };
        vary(plain.no_offsets, |variant| Self { no_offsets: false, ..variant });
        vary(!plain.spilled && kernel.signature.parameters.iter().any(is_constant), |variant| Self {
            spilled: true,
            ..variant
        });
        vary(kernel.fast.is_some(), |variant| Self { checking: Checking::Fast, ..variant });
        let is_general = |variant: &Self| variant.checking == Checking::Full && !variant.no_offsets;
        let irregular = all.clone().into_iter().filter(|variant| is_general(variant) && variant.is_regular);
        all.extend(irregular.map(|variant| Self { is_regular: false, ..variant }));
        if quirks.registers.is_some() {
            let general = all.clone().into_iter().filter(|variant| is_general(variant) && !variant.is_regular);
            all.extend(general.map(|variant| Self { few_registers: true, ..variant }));
        }
        all
    }
}

fn is_regular(kernel: &Description, plan: Option<&Plan>, arguments: &[Argument]) -> bool {
    let is_aligned = |argument: &Argument| match argument {
        Argument::Buffer(region) => {
            region.storage.is_aligned
                && region.start.is_multiple_of(1 << (region.element_size | VECTOR_BYTES).trailing_zeros())
        }
        _ => true,
    };
    let is_usual = |plan: &Plan| plan.offset == [0; 3] && plan.dimensions() <= kernel.facts.dimensions;
    let has_each = || kernel.signature.parameters.iter().any(|parameter| parameter.kind.extent() == Some(Extent::Each));
    arguments.iter().all(is_aligned) && (plan.is_none_or(is_usual) || !has_each())
}

fn is_constant(parameter: &Parameter) -> bool {
    matches!(parameter.kind, ParameterKind::Constant(_))
}

fn spills(kernel: &Description, quirks: &Quirks, arguments: &[Argument]) -> bool {
    let count = kernel.signature.parameters.iter().filter(|parameter| is_constant(parameter)).count();
    // The driver is given a slice's whole buffer.
    let sizes = kernel.signature.parameters.iter().zip(arguments).map(|(parameter, argument)| match argument {
        Argument::Buffer(region) if is_constant(parameter) => region.storage.len,
        _ => 0,
    });
    sizes.fold(kernel.facts.constant_bytes, usize::saturating_add) > quirks.max_constant_bytes
        || count + kernel.facts.constant_tables > quirks.max_constant_arguments
}
