//! Whole programs, each of which a naive translation to C gets wrong.

mod compared_clamp;
mod constant_nan;
mod empty_argument;
mod large_arguments;
mod local_in_helper;
mod long_kernel_name;
mod many_checks;
mod merged_barriers;
mod mut_parameter;
mod overwritten_after_load;
mod private_memory;
mod reserved_names;
mod small_integers;
mod struct_copies;
mod subgroup_in_helper;
mod tall_work;
mod three_float_fields;
