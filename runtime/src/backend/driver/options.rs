//! The options with which a driver builds a variant. These are all that adapts a text to a driver or to a launch.

use oxcl_interface::Switch;

use super::Checking;
use super::variant::Variant;
use crate::description::{Description, Text};
use crate::opencl::{MatrixUnits, Quirks, Subgroups};
use crate::properties::{Feature, Properties};
use crate::work::LARGE_ITEMS;

/// What a driver builds.
pub struct Recipe {
    pub source: &'static str,
    pub options: String,
}

impl Recipe {
    pub fn new(kernel: &Description, variant: Variant, device: &Properties, quirks: &Quirks) -> Self {
        Self::of_text(kernel, variant.checking.text(kernel), variant, device, quirks)
    }

    pub fn of_text(kernel: &Description, text: Text, variant: Variant, device: &Properties, quirks: &Quirks) -> Self {
        let mut options = vec!["-w".to_owned()];
        match quirks.subgroups {
            Subgroups::BuiltIn { language } | Subgroups::Bpermute { language, .. }
                if language != "CL1.2" && text.switches.contains(Switch::Subgroups) =>
            {
                options.push(format!("-cl-std={language} -cl-uniform-work-group-size"));
            }
            _ => options.push("-cl-std=CL1.2".into()),
        }
        if kernel.facts.fast_math {
            options.push("-cl-mad-enable".into());
        } else if device.features.contains(&Feature::F32ExactDivision) {
            options.push("-cl-fp32-correctly-rounded-divide-sqrt".into());
        }
        if kernel.facts.cooperative && quirks.max_regions.is_some_and(|most| text.regions > most) {
            options.push("-cl-opt-disable".into());
        }
        if let Some(registers) = quirks.registers.filter(|_| variant.few_registers) {
            options.push(format!("-cl-nv-maxrregcount={}", registers / LARGE_ITEMS));
        }
        let switches = Switch::ALL.iter().filter(|&&switch| text.switches.contains(switch));
        options.extend(switches.filter_map(|&switch| definition(switch, kernel, variant, quirks)));
        Self { source: text.source, options: options.join(" ") }
    }

    /// Makes constants of those of the text's integers that have a value here.
    pub fn fix(&mut self, values: &[Option<u64>]) {
        let known = values.iter().rev().fold(0, |mask, value| mask << 1 | u64::from(value.is_some()));
        self.options += &format!(" -D{}={known:#x}UL", Switch::Known);
        for (at, value) in values.iter().enumerate() {
            self.options += &format!(" -D{}_{at}={}UL", Switch::Known, value.unwrap_or(0));
        }
    }

    /// Completes the options of a coarse text.
    pub fn coarsen(&mut self, items: usize, axis: usize) {
        self.options += &format!(" -D{}={items} -D{}={axis}", Switch::Items, Switch::Axis);
    }

    /// The text for a launch, with only the option that it cannot be built without.
    pub fn for_any_driver(kernel: &Description, checking: Checking) -> Self {
        Self { source: checking.text(kernel).source, options: unproved(checking).unwrap_or_default() }
    }
}

/// Whether the kernel's large values go in buffers on this driver.
pub fn has_large_in_buffers(kernel: &Description, quirks: &Quirks) -> bool {
    kernel.signature.may_exceed(quirks.max_argument_bytes)
}

/// The option that defines a switch, if it is on.
fn definition(switch: Switch, kernel: &Description, variant: Variant, quirks: &Quirks) -> Option<String> {
    let on_if = |is_on: bool| is_on.then(|| format!("-D{switch}"));
    match (switch, quirks.subgroups) {
        (Switch::Unproved, _) => unproved(variant.checking),
        (Switch::Constant, _) => variant.spilled.then(|| format!("-D{switch}=__global")),
        (Switch::NoOffsets, _) => on_if(variant.no_offsets),
        (Switch::NoLifetimes, _) => on_if(quirks.lifetimes_slow_exits),
        (Switch::Regular, _) => on_if(variant.is_regular),
        (Switch::Known | Switch::Items | Switch::Axis, _) => None,
        (Switch::LargeInBuffers, _) => on_if(has_large_in_buffers(kernel, quirks)),
        (Switch::Ptx, Subgroups::Ptx) => on_if(true),
        (Switch::Subgroups, Subgroups::BuiltIn { .. } | Subgroups::Bpermute { .. }) => on_if(true),
        (Switch::Bpermute, Subgroups::Bpermute { lanes, .. }) => Some(format!("-D{switch}={lanes}")),
        (Switch::Ptx | Switch::Subgroups | Switch::Bpermute, _) => None,
        (Switch::MatrixUnits, _) => on_if(quirks.matrix_units >= MatrixUnits::Warps),
        (Switch::Warpgroups, _) => on_if(quirks.matrix_units == MatrixUnits::Warpgroups),
        (Switch::SerialItems, _) => on_if(quirks.serial_items),
        (Switch::KeepLoads, _) => on_if(quirks.repeats_loads),
        (Switch::FewBarriers, _) => on_if(quirks.max_regions.is_some()),
        (Switch::FlatExits, _) => on_if(quirks.limits_nesting),
        (Switch::HideConversions, _) => on_if(quirks.moves_conversions),
        (Switch::PlainAtomics, _) => on_if(quirks.has_plain_atomics),
        (Switch::SlowLibrary, _) => on_if(quirks.has_slow_library),
        (Switch::KeepNan, _) => on_if(quirks.loses_constant_nan),
        (Switch::PrintfL, _) => on_if(quirks.printf_needs_l),
    }
}

fn unproved(checking: Checking) -> Option<String> {
    let Checking::Partial { unproved } = checking else { return None };
    Some(format!("-D{}={unproved:#x}UL", Switch::Unproved))
}
